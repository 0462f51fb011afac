# Nothing here links the core or sees a Vulkan header.
find_package(meshoptimizer CONFIG REQUIRED)

add_library(winnow_bake_checks STATIC checks.c)
winnow_strict_warnings(winnow_bake_checks)
target_link_libraries(winnow_bake_checks PUBLIC winnow_torus PkgConfig::cmocka)

foreach(name geometry lods errors hierarchy meshlets scene host)
  add_executable(test_bake_${name} ${name}_test.c)
  winnow_strict_warnings(test_bake_${name})
  target_link_libraries(test_bake_${name} PRIVATE winnow_bake_checks meshoptimizer::meshoptimizer)
  winnow_add_test(bake.${name} test_bake_${name})
endforeach()
