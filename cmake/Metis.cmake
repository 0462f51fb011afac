# Defines winnow_metis: METIS if the meshoptimizer that was found has no partitioner of its own, and
# otherwise nothing at all. It stays undefined if METIS is needed and missing.
if(TARGET winnow_metis)
  return()
elseif(meshoptimizer_VERSION VERSION_GREATER_EQUAL 1.0)
  add_library(winnow_metis INTERFACE IMPORTED GLOBAL)
  return()
endif()

find_path(WINNOW_METIS_INCLUDE_DIR metis.h)
find_library(WINNOW_METIS_LIBRARY metis)
if(WINNOW_METIS_INCLUDE_DIR AND WINNOW_METIS_LIBRARY)
  add_library(winnow_metis INTERFACE IMPORTED GLOBAL)
  target_include_directories(winnow_metis INTERFACE ${WINNOW_METIS_INCLUDE_DIR})
  target_link_libraries(winnow_metis INTERFACE ${WINNOW_METIS_LIBRARY})
endif()
