# Defines winnow_shaderc if a shaderc that links can be found.
include(CheckCSourceCompiles)

find_path(WINNOW_SHADERC_INCLUDE_DIR shaderc/shaderc.h
  HINTS ENV VULKAN_SDK PATH_SUFFIXES include Include)
find_library(WINNOW_SHADERC_SHARED NAMES shaderc_shared shaderc
  HINTS ENV VULKAN_SDK PATH_SUFFIXES lib Lib)
find_library(WINNOW_SHADERC_STATIC shaderc_combined HINTS ENV VULKAN_SDK PATH_SUFFIXES lib Lib)

function(winnow_try_shaderc kind library)
  if(TARGET winnow_shaderc OR NOT WINNOW_SHADERC_INCLUDE_DIR OR NOT library)
    return()
  endif()
  set(CMAKE_REQUIRED_INCLUDES ${WINNOW_SHADERC_INCLUDE_DIR})
  set(CMAKE_REQUIRED_LIBRARIES ${library} ${ARGN})
  set(CMAKE_REQUIRED_QUIET ON)
  check_c_source_compiles("#include <shaderc/shaderc.h>
    int main(void) { return !shaderc_compiler_initialize(); }" WINNOW_SHADERC_${kind}_LINKS)
  if(WINNOW_SHADERC_${kind}_LINKS)
    add_library(winnow_shaderc INTERFACE IMPORTED GLOBAL)
    target_include_directories(winnow_shaderc INTERFACE ${WINNOW_SHADERC_INCLUDE_DIR})
    target_link_libraries(winnow_shaderc INTERFACE ${CMAKE_REQUIRED_LIBRARIES})
  endif()
endfunction()

winnow_try_shaderc(SHARED ${WINNOW_SHADERC_SHARED})

# Debian's shared library has undefined symbols, and its "combined" one leaves these out.
find_package(PkgConfig QUIET)
if(NOT TARGET winnow_shaderc AND PKG_CONFIG_FOUND)
  pkg_check_modules(shaderc_parts QUIET glslang spirv SPIRV-Tools)
  winnow_try_shaderc(STATIC ${WINNOW_SHADERC_STATIC} ${shaderc_parts_LINK_LIBRARIES} stdc++ m)
endif()
