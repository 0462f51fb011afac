# Builds <topic>_test.c, and runs it again at each of the given lavapipe vector widths: a subgroup
# has one invocation for every 32 bits. Other drivers ignore the variable.
function(winnow_library_test topic)
  add_executable(${topic}_test ${topic}_test.c)
  winnow_strict_warnings(${topic}_test)
  target_link_libraries(${topic}_test PRIVATE winnow_test_support)
  add_test(NAME lib.${topic} COMMAND ${topic}_test)
  foreach(width IN LISTS ARGN)
    math(EXPR lanes "${width} / 32")
    add_test(NAME lib.${topic}.subgroup${lanes} COMMAND ${topic}_test)
    set_tests_properties(lib.${topic}.subgroup${lanes} PROPERTIES
      ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=${width})
  endforeach()
endfunction()

winnow_library_test(audit)
winnow_library_test(buffers)
winnow_library_test(commands 128 512)
winnow_library_test(dispatch_limit)
winnow_library_test(draw 128) # Drawing at 512 crashes lavapipe on a CPU without AVX-512.
winnow_library_test(edits 128 512)
winnow_library_test(errors)
winnow_library_test(frustum)
winnow_library_test(lod)
winnow_library_test(memory)
winnow_library_test(reference 128 512)
winnow_library_test(target)
winnow_library_test(views 128 512)
