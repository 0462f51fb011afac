find_package(Vulkan REQUIRED)

add_library(winnow_test_support STATIC
  audit.c camera.c canvas.c check.c dispatch.c easel.c fixture.c frustum.c maths.c memory_watch.c
  outputs.c random.c reference.c scatter.c viewer.c world.c world_changes.c world_motion.c)
winnow_embed_shaders(winnow_test_support probe.vert probe.frag sketch.vert)
target_sources(winnow_test_support PRIVATE editor.c flight.c fog.c maze.c referee.c shapes.c stage.c)
winnow_embed_shaders(winnow_test_support compare_pixels.comp compare_samples.comp stage.vert
  stage.mesh)
target_sources(winnow_test_support PRIVATE disguise.c)
winnow_strict_warnings(winnow_test_support)
target_include_directories(winnow_test_support PUBLIC .. ${WINNOW_GLSL_INCLUDE_DIR})
target_link_libraries(winnow_test_support PUBLIC
  winnow::winnow Vulkan::Vulkan PkgConfig::cmocka $<$<BOOL:${UNIX}>:m>)
