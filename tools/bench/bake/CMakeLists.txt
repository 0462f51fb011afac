# The tests bake the same shape.
add_library(winnow_torus STATIC torus.c)
winnow_strict_warnings(winnow_torus)
target_include_directories(winnow_torus PUBLIC .)
target_link_libraries(winnow_torus PUBLIC winnow::bake m)

find_package(meshoptimizer CONFIG REQUIRED)
find_package(Threads REQUIRED)
add_executable(winnow-bake-bench main.c hierarchy.c)
winnow_strict_warnings(winnow-bake-bench)
target_compile_definitions(winnow-bake-bench PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(winnow-bake-bench PRIVATE
  winnow_torus winnow_import meshoptimizer::meshoptimizer)

# It calls the baker's stages, which a shared library hides.
target_include_directories(winnow-bake-bench PRIVATE ${PROJECT_SOURCE_DIR}/lib)
if(BUILD_SHARED_LIBS)
  target_sources(winnow-bake-bench PRIVATE
    $<TARGET_OBJECTS:winnow_bake> $<TARGET_OBJECTS:winnow_format>)
  target_link_libraries(winnow-bake-bench PRIVATE winnow_metis Threads::Threads)
endif()
