function(winnow_check_pages name pages)
  set(scratch ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(MAKE_DIRECTORY ${scratch})
  add_test(NAME docs.${name} COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DSCRATCH=${scratch}
    -DROOT=${PROJECT_SOURCE_DIR} -DCC=${CMAKE_C_COMPILER} -DGLSLC=${WINNOW_GLSLC}
    -DVULKAN_INCLUDE_DIR=${WINNOW_VULKAN_INCLUDE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_code.cmake)
endfunction()

winnow_check_pages(code "${PROJECT_SOURCE_DIR}/*.md;${PROJECT_SOURCE_DIR}/docs/*.md")

winnow_check_pages(stale_code_is_caught ${CMAKE_CURRENT_SOURCE_DIR}/stale.md)
set_tests_properties(docs.stale_code_is_caught PROPERTIES
  PASS_REGULAR_EXPRESSION "stale.md:4:.*stale.md:8: this glsl.*WnView.list is not at 4")
