# The baked file and the host's callbacks need no Vulkan. Both the core and the baker hold a copy.
file(GLOB format_sources CONFIGURE_DEPENDS asset/format/*.c gpu/host.c)
add_library(winnow_format OBJECT ${format_sources})
winnow_strict_warnings(winnow_format)
set_target_properties(winnow_format PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(winnow_format PRIVATE _CRT_SECURE_NO_WARNINGS)
target_include_directories(winnow_format PUBLIC include .)

if(WINNOW_BAKE_ONLY)
  return()
endif()

# Only the headers: Vulkan's functions come from the host's vkGetInstanceProcAddr.
find_path(WINNOW_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h
  HINTS ENV VULKAN_SDK PATH_SUFFIXES include Include REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS gpu/*.c draw/*.c scene/*.c cull/*.c asset/*.c)
list(REMOVE_ITEM sources ${format_sources})
file(GLOB passes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/compute/*.comp)

add_library(winnow ${sources})
add_library(winnow::winnow ALIAS winnow)
winnow_embed_shaders(winnow ${passes})
winnow_strict_warnings(winnow)
target_compile_definitions(winnow PRIVATE VK_NO_PROTOTYPES)
target_include_directories(winnow PUBLIC include ${WINNOW_GLSL_INCLUDE_DIR} PRIVATE .)
target_include_directories(winnow SYSTEM PUBLIC ${WINNOW_VULKAN_INCLUDE_DIR})
target_link_libraries(winnow PRIVATE winnow_format Threads::Threads $<$<BOOL:${UNIX}>:m>)
