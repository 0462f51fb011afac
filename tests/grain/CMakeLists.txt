add_library(winnow_grain_support STATIC baked.c dense.c)
winnow_strict_warnings(winnow_grain_support)
target_link_libraries(winnow_grain_support PUBLIC winnow_test_support winnow::bake winnow_import)

# Builds <topic>_test.c twice; see grains.h. Mesh tasks have a program of their own, so that a
# device without them skips nothing else.
function(winnow_grain_test topic)
  foreach(name ${topic} ${topic}_tasks)
    add_executable(grain_${name}_test ${topic}_test.c)
    winnow_strict_warnings(grain_${name}_test)
    target_link_libraries(grain_${name}_test PRIVATE winnow_grain_support)
    winnow_add_test(grain.${name} grain_${name}_test)
  endforeach()
  target_compile_definitions(grain_${topic}_tasks_test PRIVATE MESH_TASKS)
endfunction()

winnow_grain_test(flight)
