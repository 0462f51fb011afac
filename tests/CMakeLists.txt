find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# Adds a cmocka program as a test, which shows as skipped if any of its own tests is.
function(winnow_add_test name target)
  add_test(NAME ${name}
    COMMAND ${PROJECT_SOURCE_DIR}/tests/run_cmocka $<TARGET_FILE:${target}> ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# Adds it, and again at each of the given lavapipe vector widths: a subgroup has one invocation for
# every 32 bits. Other drivers ignore the variable. Tests labelled `exhaustive` are left to CI.
function(winnow_add_test_at_widths name target)
  winnow_add_test(${name} ${target})
  foreach(width IN LISTS ARGN)
    math(EXPR lanes "${width} / 32")
    winnow_add_test(${name}.subgroup${lanes} ${target})
    # Mesa 22.3 would reuse shaders cached at another width, which overrun its vertex buffers.
    set(cache $ENV{HOME}/.cache/mesa_shader_cache_${width})
    set_tests_properties(${name}.subgroup${lanes} PROPERTIES LABELS exhaustive
      ENVIRONMENT "LP_NATIVE_VECTOR_WIDTH=${width};MESA_SHADER_CACHE_DIR=${cache}")
  endforeach()
endfunction()

# For a test that calls what the core does not export. A shared core is replaced by its objects.
function(winnow_see_internals target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  if(BUILD_SHARED_LIBS)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:winnow> $<TARGET_OBJECTS:winnow_format>)
  endif()
endfunction()

add_subdirectory(support)
add_subdirectory(lib)
add_subdirectory(grain)
add_subdirectory(sorting)
add_subdirectory(faults)
add_subdirectory(device)
add_subdirectory(asset)
add_subdirectory(cli)
add_subdirectory(import)
add_subdirectory(fuzz)
add_subdirectory(bake)
add_subdirectory(docs)
add_subdirectory(package)
