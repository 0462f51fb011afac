# The folders here are projects of their own, which .ci/package builds outside the checkout. This
# only gives clang-tidy a compile command.
add_library(package_editor OBJECT EXCLUDE_FROM_ALL installed/editor.cpp)
target_link_libraries(package_editor PRIVATE winnow::winnow)
