# The tests bake the same shape.
add_library(winnow_torus STATIC torus.c)
winnow_strict_warnings(winnow_torus)
target_include_directories(winnow_torus PUBLIC .)
target_link_libraries(winnow_torus PUBLIC winnow::bake m)

add_executable(winnow-bake-bench main.c)
winnow_strict_warnings(winnow-bake-bench)
target_compile_definitions(winnow-bake-bench PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(winnow-bake-bench PRIVATE winnow_torus)
