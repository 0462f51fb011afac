# NAME.c becomes fuzz_NAME, and the test fuzz.NAME: a short run from the seeds in the folder NAME.
function(winnow_add_fuzzer name)
  add_executable(fuzz_${name} ${name}.c)
  winnow_strict_warnings(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  if(WINNOW_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
    set(found ${CMAKE_CURRENT_BINARY_DIR}/${name})
    file(MAKE_DIRECTORY ${found})
    add_test(NAME fuzz.${name}
      COMMAND fuzz_${name} -seed=1 -runs=20000 -timeout=20 ${found} ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  else()
    # Without libFuzzer there is no main, but clang-tidy still needs the compile command.
    set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

add_custom_target(fuzzers)

winnow_add_fuzzer(gltf winnow_import_checks)
winnow_add_fuzzer(wnw winnow_format)
