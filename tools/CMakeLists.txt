find_package(PkgConfig REQUIRED)
find_package(Vulkan REQUIRED)

add_subdirectory(import)
add_subdirectory(bench/bake)
add_subdirectory(bench/calls)

pkg_check_modules(cli_libraries REQUIRED IMPORTED_TARGET cglm glfw3 jansson libpng)
find_path(WINNOW_STB_INCLUDE_DIR stb_easy_font.h PATH_SUFFIXES stb REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS cli/*.c render/*.c view/*.c bench/*.c)
file(GLOB shaders CONFIGURE_DEPENDS render/shaders/*.vert render/shaders/*.frag
  view/shaders/*.vert view/shaders/*.frag bench/*.comp bench/*.vert bench/*.frag)

add_executable(winnow_cli ${sources})
set_target_properties(winnow_cli PROPERTIES OUTPUT_NAME winnow)
winnow_embed_shaders(winnow_cli ${shaders})
winnow_strict_warnings(winnow_cli)
target_compile_definitions(winnow_cli PRIVATE _XOPEN_SOURCE=700 WINNOW_VERSION="${PROJECT_VERSION}")
target_include_directories(winnow_cli PRIVATE . ${WINNOW_GLSL_INCLUDE_DIR})
target_include_directories(winnow_cli SYSTEM PRIVATE ${WINNOW_STB_INCLUDE_DIR})
target_link_libraries(winnow_cli PRIVATE
  winnow::winnow winnow::bake winnow_import Vulkan::Vulkan PkgConfig::cli_libraries m)
