add_executable(faults_test
  assets.c attempt.c buffers.c device.c draws.c faults_test.c saboteur.c scenes.c views.c)
winnow_strict_warnings(faults_test)
winnow_see_internals(faults_test)
target_link_libraries(faults_test PRIVATE winnow_test_support winnow::bake)
target_compile_definitions(faults_test PRIVATE
  RELEASED_FILE="${PROJECT_SOURCE_DIR}/tests/asset/released/mirrored-pair-1.wnw")
winnow_embed_shaders(faults_test tally.frag both_eyes.mesh ../lib/shaders/echo.comp
  ../support/probe.frag ../support/sketch.vert ../support/stage.vert ../support/stage.mesh)
if(TARGET winnow::glsl)
  target_link_libraries(faults_test PRIVATE winnow::glsl)
  target_compile_definitions(faults_test PRIVATE WITH_GLSL)
endif()

winnow_add_test(faults.life faults_test)
winnow_add_test(faults.bare_device faults_test bare)
set_tests_properties(faults.bare_device PROPERTIES LABELS exhaustive)

add_test(NAME faults.every_function_is_tried COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
  -P ${CMAKE_CURRENT_SOURCE_DIR}/check_coverage.cmake)
