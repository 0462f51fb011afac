# Uses winnow_bake_assets as a game would, and watches what each build bakes.
# Takes WINNOW_SOURCE, WINNOW_EXECUTABLE, GENERATOR and a SCRATCH folder.
cmake_minimum_required(VERSION 3.21)

set(game "${SCRATCH}/a game")
set(built "${SCRATCH}/built")
file(REMOVE_RECURSE "${SCRATCH}")
file(WRITE "${game}/CMakeLists.txt" [[
cmake_minimum_required(VERSION 3.21)
project(game NONE)
include("${WINNOW_SOURCE}/cmake/Bake.cmake")
winnow_bake_assets(models DESTINATION data OPTIONS --lods ${LODS}
  SOURCES "props/a sign.gltf" "${WINNOW_SOURCE}/tests/cases/pinhole.gltf")
]])
file(WRITE "${game}/props/a sign.gltf" [[{
  "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}],
  "buffers": [{"uri": "its%20corners.bin", "byteLength": 36}]
}]])
# CMake writes only text, but any four letters are a float: AAAA is 12.08 and BBBB is 48.56.
set(corners "${game}/props/its corners.bin")
file(WRITE "${corners}" "AAAAAAAAAAAABBBBAAAAAAAAAAAABBBBAAAA")

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
  set(printed "${printed}" PARENT_SCOPE)
endfunction()

function(configure lods)
  run("${CMAKE_COMMAND}" -S "${game}" -B "${built}" -G "${GENERATOR}" -DLODS=${lods}
    "-DWINNOW_SOURCE=${WINNOW_SOURCE}" "-DWINNOW_EXECUTABLE=${WINNOW_EXECUTABLE}")
endfunction()

function(expect_build_to_bake)
  run("${CMAKE_COMMAND}" --build "${built}")
  string(REGEX MATCHALL "Baking [^\n]*\\.wnw" baked "${printed}")
  list(TRANSFORM baked REPLACE "^Baking " "")
  list(SORT baked)
  if(NOT "${baked}" STREQUAL "${ARGN}")
    message(FATAL_ERROR "The build should have baked '${ARGN}', but printed:\n${printed}")
  endif()
endfunction()

function(expect_sign_to_reach pattern)
  run("${WINNOW_EXECUTABLE}" info "${built}/data/props/a sign.wnw" --json)
  string(JSON x GET "${printed}" bounds 1 0)
  if(NOT x MATCHES "${pattern}")
    message(FATAL_ERROR "The baked sign reaches to x = ${x}, not ${pattern}")
  endif()
endfunction()

configure(1)
expect_build_to_bake(pinhole.wnw "props/a sign.wnw")
expect_sign_to_reach("^48\\.5")
expect_build_to_bake()

run("${CMAKE_COMMAND}" -E sleep 1) # Some file systems keep whole seconds.
file(WRITE "${corners}" "AAAAAAAAAAAACCCCAAAAAAAAAAAABBBBAAAA")
expect_build_to_bake("props/a sign.wnw")
expect_sign_to_reach("^195\\.2")

configure(2)
expect_build_to_bake(pinhole.wnw "props/a sign.wnw")
file(REMOVE_RECURSE "${SCRATCH}")
