# The minimal example, built as a user's own program would be. EXAMPLES is a copy of examples/.
find_package(PNG REQUIRED)
find_package(Vulkan REQUIRED)

file(GLOB sources ${EXAMPLES}/minimal/*.c ${EXAMPLES}/support/*.c)
add_executable(game ${sources})
target_include_directories(game PRIVATE ${EXAMPLES})
target_link_libraries(game PRIVATE PNG::PNG Vulkan::Vulkan)
winnow_embed_shaders(game ${EXAMPLES}/minimal/pyramid.vert ${EXAMPLES}/minimal/pyramid.frag)
