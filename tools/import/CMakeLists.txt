find_package(meshoptimizer CONFIG REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(cglm REQUIRED IMPORTED_TARGET cglm)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET assimp draco)

file(GLOB sources CONFIGURE_DEPENDS *.c assimp/*.c gltf/*.c gltf/*.cpp scenes/*.c)

add_library(winnow_import STATIC ${sources})
winnow_strict_warnings(winnow_import)
set_target_properties(winnow_import PROPERTIES CXX_STANDARD 17)
target_compile_definitions(winnow_import PRIVATE _XOPEN_SOURCE=700)
# A model uses Winnow's types and limits, but none of its functions.
target_include_directories(winnow_import
  PUBLIC .. $<TARGET_PROPERTY:winnow,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(winnow_import
  PRIVATE meshoptimizer::meshoptimizer PkgConfig::codecs PkgConfig::jansson PkgConfig::cglm m)
