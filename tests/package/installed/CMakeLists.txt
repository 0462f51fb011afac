cmake_minimum_required(VERSION 3.21)
project(game C CXX)

find_package(winnow 0.1 REQUIRED)
include(../Minimal.cmake)
target_link_libraries(game PRIVATE winnow::winnow)

winnow_bake_assets(models
  SOURCES models/ramp.obj
  DESTINATION data
  OPTIONS --lods 4 --threads 1)
add_dependencies(game models)

find_package(winnow 0.1 REQUIRED COMPONENTS bake glsl)
add_executable(editor editor.cpp)
target_link_libraries(editor PRIVATE winnow::bake winnow::glsl)

# Each header stands alone, in both languages.
add_library(headers OBJECT)
target_link_libraries(headers PRIVATE winnow::winnow)
target_compile_options(headers PRIVATE -Wall -Wextra -Wpedantic -Werror)
set_target_properties(headers PROPERTIES
  C_STANDARD 11 CXX_STANDARD 11 NO_SYSTEM_FROM_IMPORTED ON)
file(GLOB names RELATIVE ${WINNOW_GLSL_INCLUDE_DIR} ${WINNOW_GLSL_INCLUDE_DIR}/winnow/*.h)
foreach(name IN LISTS names)
  foreach(language c cpp)
    file(CONFIGURE OUTPUT ${name}.${language} CONTENT "#include <${name}>\n")
    target_sources(headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.${language})
  endforeach()
endforeach()
