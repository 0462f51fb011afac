# The baked file and the host's callbacks need no Vulkan. Both the core and the baker hold a copy.
file(GLOB format_sources CONFIGURE_DEPENDS asset/format/*.c gpu/host.c)
add_library(winnow_format OBJECT ${format_sources})
winnow_library_settings(winnow_format)
target_include_directories(winnow_format INTERFACE .)

if(WINNOW_BAKE_ONLY)
  return()
endif()

include(${PROJECT_SOURCE_DIR}/cmake/VulkanHeaders.cmake)
if(NOT WINNOW_VULKAN_INCLUDE_DIR)
  message(FATAL_ERROR "Winnow needs the Vulkan headers. Install them, or set VULKAN_SDK.")
endif()
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS gpu/*.c draw/*.c scene/*.c cull/*.c asset/*.c)
list(REMOVE_ITEM sources ${format_sources})
file(GLOB passes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/compute/*.comp)

winnow_add_library(winnow winnow ${sources} $<TARGET_OBJECTS:winnow_format>)
winnow_embed_shaders(winnow ${passes})
target_compile_definitions(winnow PRIVATE VK_NO_PROTOTYPES)
target_include_directories(winnow PUBLIC $<BUILD_INTERFACE:${WINNOW_GLSL_INCLUDE_DIR}>)
target_include_directories(winnow SYSTEM PUBLIC $<BUILD_INTERFACE:${WINNOW_VULKAN_INCLUDE_DIR}>)
target_link_libraries(winnow PRIVATE Threads::Threads $<$<BOOL:${UNIX}>:m>)
