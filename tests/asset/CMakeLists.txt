add_library(winnow_sample_asset STATIC sample.c)
winnow_strict_warnings(winnow_sample_asset)
target_link_libraries(winnow_sample_asset PUBLIC winnow_test_support)

foreach(topic container rules hierarchy load)
  add_executable(asset_${topic}_test ${topic}_test.c)
  winnow_strict_warnings(asset_${topic}_test)
  target_link_libraries(asset_${topic}_test PRIVATE winnow_sample_asset)
  winnow_add_test(asset.${topic} asset_${topic}_test)
endforeach()

# For the checksum, to forge files with.
winnow_see_internals(asset_container_test)

target_compile_definitions(winnow_sample_asset PUBLIC
  WINNOW_RELEASED="${CMAKE_CURRENT_SOURCE_DIR}/released")

add_test(NAME asset.build_step COMMAND ${CMAKE_COMMAND}
  -DWINNOW_SOURCE=${PROJECT_SOURCE_DIR} -DWINNOW_EXECUTABLE=$<TARGET_FILE:winnow_cli>
  -DGENERATOR=${CMAKE_GENERATOR} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/build_step
  -P ${CMAKE_CURRENT_SOURCE_DIR}/build_step_test.cmake)

# The same function with the program of this build, as a project that adds Winnow would have it.
winnow_bake_assets(baked_case SOURCES ../cases/pinhole.gltf)
add_test(NAME asset.built_here COMMAND winnow_cli info ${CMAKE_CURRENT_BINARY_DIR}/pinhole.wnw)
