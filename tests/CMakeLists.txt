find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_subdirectory(support)
add_subdirectory(lib)
add_subdirectory(asset)
add_subdirectory(cli)
add_subdirectory(import)
add_subdirectory(fuzz)
