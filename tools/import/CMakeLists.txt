find_package(meshoptimizer CONFIG REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(cglm REQUIRED IMPORTED_TARGET cglm)

file(GLOB sources CONFIGURE_DEPENDS *.c gltf/*.c scenes/*.c)

add_library(winnow_import STATIC ${sources})
winnow_strict_warnings(winnow_import)
target_compile_definitions(winnow_import PRIVATE _XOPEN_SOURCE=700)
# A model uses Winnow's types and limits, but none of its functions.
target_include_directories(winnow_import
  PUBLIC .. $<TARGET_PROPERTY:winnow,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(winnow_import
  PRIVATE meshoptimizer::meshoptimizer PkgConfig::jansson PkgConfig::cglm m)
