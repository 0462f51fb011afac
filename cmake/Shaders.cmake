# winnow_embed_shaders(<target> <shader>...)
#
# Compiles each shader, which may include Winnow's GLSL headers, to a C initialiser that the target's
# sources can embed:
#
#   static const uint32_t code[] =
#   #include "cull.comp.inc"
#       ;
cmake_policy(VERSION 3.21)

function(winnow_embed_shaders target)
  find_program(WINNOW_GLSLC glslc HINTS ENV VULKAN_SDK PATH_SUFFIXES bin Bin REQUIRED)
  set(directory ${CMAKE_CURRENT_BINARY_DIR}/${target}_spirv)
  file(MAKE_DIRECTORY ${directory})
  foreach(shader IN LISTS ARGN)
    get_filename_component(source ${shader} ABSOLUTE)
    get_filename_component(name ${shader} NAME)
    set(output ${directory}/${name}.inc)
    # Debian 12's optimiser drops the decorations that a mesh shader's pointers must have.
    set(optimise -O)
    if(name MATCHES "\\.(mesh|task)$")
      set(optimise -O0)
    endif()
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${WINNOW_GLSLC} --target-env=vulkan1.2 ${optimise} -Werror -mfmt=c
              -I ${WINNOW_GLSL_INCLUDE_DIR} -MD -MF ${output}.d -o ${output} ${source}
      DEPENDS ${source}
      DEPFILE ${output}.d
      COMMENT "Compiling ${name}"
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endforeach()
  target_include_directories(${target} PRIVATE ${directory})
endfunction()
