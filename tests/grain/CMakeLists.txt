add_library(winnow_grain_support STATIC baked.c dense.c drawing.c sheet.c)
winnow_strict_warnings(winnow_grain_support)
target_link_libraries(winnow_grain_support PUBLIC winnow_test_support winnow::bake winnow_import)

function(winnow_grain_program name source)
  add_executable(grain_${name}_test ${source})
  winnow_strict_warnings(grain_${name}_test)
  target_link_libraries(grain_${name}_test PRIVATE winnow_grain_support)
  winnow_add_test_at_widths(grain.${name} grain_${name}_test ${ARGN})
endfunction()

# Builds <topic>_test.c twice; see grains.h. Mesh tasks have a program of their own, so that a
# device without them skips nothing else.
function(winnow_grain_test topic)
  winnow_grain_program(${topic} ${topic}_test.c ${ARGN})
  winnow_grain_program(${topic}_tasks ${topic}_test.c)
  target_compile_definitions(grain_${topic}_tasks_test PRIVATE MESH_TASKS)
endfunction()

winnow_grain_test(cuts)
winnow_grain_test(errors)
winnow_grain_test(flight)
winnow_grain_test(frames)
winnow_grain_test(outputs 128 512)
winnow_grain_test(pictures)
winnow_grain_program(triangles triangles_test.c 128)

foreach(suffix test tasks_test)
  winnow_embed_shaders(grain_errors_${suffix} ids.vert ids.mesh)
  winnow_embed_shaders(grain_pictures_${suffix} ids.vert ids.mesh ids.frag)
  target_compile_definitions(grain_pictures_${suffix} PRIVATE
    WINNOW_CASES="${PROJECT_SOURCE_DIR}/tests/cases")
endforeach()

add_executable(print_mesh_shader print_mesh_shader.c)
winnow_embed_shaders(print_mesh_shader ids.mesh)
add_test(NAME grain.mesh_shader_is_valid
  COMMAND sh -c "\"$0\" | spirv-val --target-env vulkan1.2" $<TARGET_FILE:print_mesh_shader>)
