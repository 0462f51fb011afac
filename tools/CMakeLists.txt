find_package(PkgConfig REQUIRED)
find_package(Vulkan REQUIRED)

add_subdirectory(import)
