# What other devices, queues and threads ask of the library.
function(winnow_device_test topic)
  add_executable(device_${topic}_test ${topic}_test.c ${ARGN})
  winnow_strict_warnings(device_${topic}_test)
  winnow_see_internals(device_${topic}_test)
  target_link_libraries(device_${topic}_test PRIVATE winnow_test_support)
  winnow_add_test(device.${topic} device_${topic}_test)
endfunction()

winnow_device_test(allocator)
winnow_device_test(kernels shared_memory.c)
winnow_embed_shaders(device_kernels_test known.comp)

winnow_device_test(limits)
winnow_device_test(queues commands.c yard.c)
winnow_device_test(threads commands.c yard.c)
find_package(Threads REQUIRED)
foreach(topic limits queues threads)
  target_link_libraries(device_${topic}_test PRIVATE winnow_grain_support Threads::Threads)
  set_tests_properties(device.${topic} PROPERTIES LABELS exhaustive)
endforeach()
winnow_embed_shaders(device_threads_test tick.comp)
if(TARGET winnow::glsl)
  target_link_libraries(device_threads_test PRIVATE winnow::glsl)
  target_compile_definitions(device_threads_test PRIVATE WITH_GLSL)
endif()

# Other folders' programs again, as on another device; see support/fixture.h.
function(winnow_test_again name setting)
  foreach(target IN LISTS ARGN)
    string(REGEX REPLACE "_test$" "" topic ${target})
    winnow_add_test(device.${name}.${topic} ${target})
    set_tests_properties(device.${name}.${topic} PROPERTIES LABELS exhaustive ENVIRONMENT ${setting})
  endforeach()
endfunction()

winnow_test_again(bare WINNOW_TEST_WITHOUT=0xFF draw_test multi_draw_test procedural_test queue_test
  shadows_test view_draws_test grain_outputs_test sorting_pictures_test)
winnow_test_again(least WINNOW_TEST_DISGUISE=least commands_test survivors_test)
winnow_test_again(card WINNOW_TEST_DISGUISE=card commands_test grain_triangles_test
  sorting_order_test)
