find_package(meshoptimizer CONFIG)
if(NOT meshoptimizer_FOUND)
  message(WARNING "No meshoptimizer, so winnow::bake is left out. -DWINNOW_BUILD_BAKE=OFF hides this.")
  return()
endif()
include(${PROJECT_SOURCE_DIR}/cmake/Metis.cmake)
if(NOT TARGET winnow_metis)
  message(WARNING "No METIS, which meshoptimizer before 1.0 needs, so winnow::bake is left out.")
  return()
endif()
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)

winnow_add_library(winnow_bake bake ${sources} $<TARGET_OBJECTS:winnow_format>)
# For sched_getaffinity: a process may be confined to a few of the machine's cores.
target_compile_definitions(winnow_bake PRIVATE $<$<PLATFORM_ID:Linux>:_GNU_SOURCE>)
target_link_libraries(winnow_bake PRIVATE
  meshoptimizer::meshoptimizer winnow_metis Threads::Threads $<$<BOOL:${UNIX}>:m>)
