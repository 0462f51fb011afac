# winnow_bake_assets(<target> SOURCES <model>... [DESTINATION <folder>] [OPTIONS <argument>...])
#
# Adds <target> to the default build, with one build step for each model. models/tree.gltf becomes
# <folder>/models/tree.wnw; a model outside the current source folder keeps only its name. <folder>
# defaults to the current binary folder, and OPTIONS go to `winnow bake`. A model is baked again
# when it, a file that it refers to, the options or the program changes.
#
# The program is WINNOW_EXECUTABLE if that is set, as it must be when cross-compiling; else the one
# that this build makes; else the one on the path.
cmake_policy(VERSION 3.21)

function(winnow_bake_assets target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" DESTINATION "SOURCES;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "winnow_bake_assets takes a target and SOURCES, then DESTINATION or OPTIONS")
  endif()
  if(TARGET winnow_cli AND NOT WINNOW_EXECUTABLE)
    set(program winnow_cli)
  else()
    find_program(WINNOW_EXECUTABLE winnow REQUIRED)
    set(program "${WINNOW_EXECUTABLE}")
  endif()
  cmake_path(APPEND CMAKE_CURRENT_BINARY_DIR "${arg_DESTINATION}" OUTPUT_VARIABLE destination)

  set(outputs)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
    if(name MATCHES "^(\\.\\./|$)")
      cmake_path(GET source FILENAME name)
    endif()
    cmake_path(REPLACE_EXTENSION name LAST_ONLY wnw)
    cmake_path(APPEND destination "${name}" OUTPUT_VARIABLE output)
    cmake_path(NORMAL_PATH output)
    if(output IN_LIST outputs)
      message(FATAL_ERROR "winnow_bake_assets: ${source} is the second model to become ${name}")
    endif()
    list(APPEND outputs "${output}")

    # Kept out of the destination, which is often shipped whole.
    set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/${name}.d")
    cmake_path(GET output PARENT_PATH output_folder)
    cmake_path(GET depfile PARENT_PATH depfile_folder)
    add_custom_command(OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${output_folder}" "${depfile_folder}"
      COMMAND "${program}" bake "${source}" -o "${output}" --depfile "${depfile}" --quiet
        ${arg_OPTIONS}
      DEPENDS "${source}" "${program}"
      DEPFILE "${depfile}"
      COMMENT "Baking ${name}"
      VERBATIM)
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${outputs})
endfunction()
