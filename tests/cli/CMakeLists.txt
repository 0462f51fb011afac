pkg_check_modules(cli_test_libraries REQUIRED IMPORTED_TARGET jansson libpng)

add_library(winnow_cli_harness STATIC files.c models.c program.c quads.c)
winnow_strict_warnings(winnow_cli_harness)
target_compile_definitions(winnow_cli_harness PUBLIC
  _XOPEN_SOURCE=700
  WINNOW_PROGRAM="$<TARGET_FILE:winnow_cli>"
  WINNOW_CASES="${PROJECT_SOURCE_DIR}/tests/cases")
target_link_libraries(winnow_cli_harness PUBLIC PkgConfig::cmocka PkgConfig::cli_test_libraries m)

foreach(name bake bench blending cases failures memory_cap models pictures reports shadows view)
  add_executable(test_cli_${name} test_${name}.c)
  winnow_strict_warnings(test_cli_${name})
  target_link_libraries(test_cli_${name} PRIVATE winnow_cli_harness)
  add_dependencies(test_cli_${name} winnow_cli)
  winnow_add_test(cli.${name} test_cli_${name})
  # From version 1.4, the validation layer sees shaders' hazards only when asked.
  set_tests_properties(cli.${name} PROPERTIES
    ENVIRONMENT VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1)
endforeach()

set_tests_properties(cli.memory_cap PROPERTIES LABELS exhaustive TIMEOUT 300)
# ASan and TSan reserve terabytes of address space.
if(WINNOW_SANITIZE OR WINNOW_SANITIZE_THREADS OR WINNOW_FUZZ)
  set_tests_properties(cli.memory_cap PROPERTIES DISABLED TRUE)
endif()

# For the direction of the sun.
target_include_directories(test_cli_shadows PRIVATE ${PROJECT_SOURCE_DIR}/tools)

# To look inside what it bakes.
target_link_libraries(test_cli_bake PRIVATE winnow::winnow)
target_compile_definitions(test_cli_bake PRIVATE
  WINNOW_RELEASED="${PROJECT_SOURCE_DIR}/tests/asset/released")

add_executable(test_cli_baked_models test_baked_models.c)
winnow_strict_warnings(test_cli_baked_models)
target_link_libraries(test_cli_baked_models PRIVATE winnow_cli_harness)
add_dependencies(test_cli_baked_models winnow_cli)
foreach(share RANGE 3)
  winnow_add_test(cli.baked_models.${share} test_cli_baked_models ${share} 4)
endforeach()
