find_package(meshoptimizer CONFIG REQUIRED)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

add_library(winnow_import_checks STATIC checks.c document.c model_lods.c)
winnow_strict_warnings(winnow_import_checks)
target_compile_definitions(winnow_import_checks PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(winnow_import_checks PUBLIC
  winnow_import winnow::bake meshoptimizer::meshoptimizer PkgConfig::cmocka PkgConfig::jansson m)

foreach(name gltf compression assimp refusals manifest lods scenes)
  add_executable(test_import_${name} ${name}_test.c)
  winnow_strict_warnings(test_import_${name})
  target_link_libraries(test_import_${name} PRIVATE winnow_import_checks)
  winnow_add_test(import.${name} test_import_${name})
endforeach()

# It has assimp write the FBX that it reads.
target_link_libraries(test_import_assimp PRIVATE PkgConfig::assimp)
