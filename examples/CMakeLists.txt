find_package(PkgConfig REQUIRED)
find_package(Vulkan REQUIRED)
pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)

add_library(winnow_example_support STATIC support/example.c)
winnow_strict_warnings(winnow_example_support)
target_include_directories(winnow_example_support PUBLIC . ${WINNOW_GLSL_INCLUDE_DIR})
target_link_libraries(winnow_example_support
  PUBLIC winnow::winnow $<$<BOOL:${UNIX}>:m> PRIVATE Vulkan::Vulkan PkgConfig::png)

# Each folder with a main.c is an example, and a test: it checks the picture that it draws.
file(GLOB mains CONFIGURE_DEPENDS */main.c)
foreach(main IN LISTS mains)
  get_filename_component(folder ${main} DIRECTORY)
  get_filename_component(name ${folder} NAME)
  file(GLOB shaders CONFIGURE_DEPENDS ${folder}/*.comp ${folder}/*.vert ${folder}/*.frag)
  add_executable(${name} ${main})
  winnow_embed_shaders(${name} ${shaders})
  winnow_strict_warnings(${name})
  target_link_libraries(${name} PRIVATE winnow_example_support)
  if(WINNOW_BUILD_TESTS)
    add_test(NAME example.${name} COMMAND ${name} --validate)
  endif()
endforeach()
