include(${PROJECT_SOURCE_DIR}/cmake/Shaderc.cmake)
if(NOT TARGET winnow_shaderc)
  message(WARNING "No usable shaderc, so winnow::glsl is left out. -DWINNOW_BUILD_GLSL=OFF hides this.")
  return()
endif()

file(GLOB headers CONFIGURE_DEPENDS ${WINNOW_GLSL_INCLUDE_DIR}/winnow/*)
set(table ${CMAKE_CURRENT_BINARY_DIR}/built_in_headers.inc)
set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedHeaders.cmake)
add_custom_command(
  OUTPUT ${table}
  COMMAND ${CMAKE_COMMAND} -DROOT=${WINNOW_GLSL_INCLUDE_DIR} -DOUTPUT=${table} -P ${script}
  DEPENDS ${headers} ${script}
  COMMENT "Embedding the shader headers"
  VERBATIM)

# With a copy of host.c, which a shared core does not export.
winnow_add_library(winnow_glsl glsl glsl.c includes.c ${table}
                   $<FILTER:$<TARGET_OBJECTS:winnow_format>,INCLUDE,/host[.]c>)
target_include_directories(winnow_glsl PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(winnow_glsl PUBLIC winnow::winnow PRIVATE winnow_shaderc)

# A static shaderc would otherwise be exported with it.
target_link_options(winnow_glsl PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
