find_package(PkgConfig REQUIRED)
find_package(Vulkan REQUIRED)
pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)

add_library(winnow_example_program STATIC support/program.c)
winnow_strict_warnings(winnow_example_program)
target_include_directories(winnow_example_program PUBLIC .)
target_link_libraries(winnow_example_program
  PUBLIC Vulkan::Vulkan $<$<BOOL:${UNIX}>:m> PRIVATE PkgConfig::png)

add_library(winnow_example_support STATIC support/example.c)
winnow_strict_warnings(winnow_example_support)
target_link_libraries(winnow_example_support PUBLIC winnow::winnow winnow_example_program)

# Each example is also a test: it checks the picture that it draws.
function(winnow_add_example name folder library)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  file(GLOB shaders CONFIGURE_DEPENDS ${folder}/*.comp ${folder}/*.vert ${folder}/*.frag)
  add_executable(${name} ${sources})
  winnow_embed_shaders(${name} ${shaders})
  winnow_strict_warnings(${name})
  target_link_libraries(${name} PRIVATE ${library})
  if(WINNOW_BUILD_TESTS)
    add_test(NAME example.${name} COMMAND ${name} --validate ${name}.png)
    set_tests_properties(example.${name} PROPERTIES FIXTURES_SETUP ${name})
  endif()
endfunction()

file(GLOB mains CONFIGURE_DEPENDS */main.c)
foreach(main IN LISTS mains)
  cmake_path(GET main PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  winnow_add_example(${name} ${folder} winnow_example_support)
endforeach()

target_compile_definitions(existing_engine PRIVATE WITH_WINNOW)
winnow_add_example(existing_engine_before existing_engine winnow_example_program)
if(WINNOW_BUILD_TESTS)
  add_test(NAME example.existing_engine_keeps_its_picture
    COMMAND ${CMAKE_COMMAND} -E compare_files existing_engine_before.png existing_engine.png)
  set_tests_properties(example.existing_engine_keeps_its_picture PROPERTIES
    FIXTURES_REQUIRED "existing_engine_before;existing_engine")
endif()
