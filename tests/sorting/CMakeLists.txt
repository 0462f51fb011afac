add_executable(sorting_order_test order_test.c sequence.c)
winnow_add_test_at_widths(sorting.order sorting_order_test 128)

add_executable(sorting_pictures_test pictures_test.c)
winnow_embed_shaders(sorting_pictures_test film.vert film.frag)
winnow_add_test(sorting.pictures sorting_pictures_test)

foreach(target sorting_order_test sorting_pictures_test)
  winnow_see_internals(${target})
  winnow_strict_warnings(${target})
  target_link_libraries(${target} PRIVATE winnow_test_support)
endforeach()
