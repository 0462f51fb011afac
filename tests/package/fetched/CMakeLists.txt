cmake_minimum_required(VERSION 3.21)
project(game C)

include(FetchContent)
FetchContent_Declare(winnow GIT_REPOSITORY ${WINNOW_URL} GIT_TAG main)
FetchContent_MakeAvailable(winnow)

include(../Minimal.cmake)
target_link_libraries(game PRIVATE winnow::winnow)
