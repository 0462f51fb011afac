# For all that goes into a library. Only what is marked WN_API is exported from a shared one, and a
# static one can be linked into the host's own shared library.
function(winnow_library_settings target)
  winnow_strict_warnings(${target})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}) # Before 1.0, a minor one may break.
  target_compile_definitions(${target} PRIVATE
    _CRT_SECURE_NO_WARNINGS $<$<BOOL:${BUILD_SHARED_LIBS}>:WN_BUILDING_SHARED>)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>)
endfunction()

# Adds the library <target>, which users know as winnow::<name>.
function(winnow_add_library target name)
  add_library(${target} ${ARGN})
  add_library(winnow::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  winnow_library_settings(${target})
endfunction()
