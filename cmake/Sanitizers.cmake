if(WINNOW_SANITIZE_THREADS)
  set(sanitizers -fsanitize=thread)
else()
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
endif()
add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_link_options(${sanitizers})
if(WINNOW_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# The settings are linked into every executable, so they hold with ctest and without it.
add_library(winnow_sanitizer_settings OBJECT ${CMAKE_CURRENT_LIST_DIR}/sanitizer_settings.c)
winnow_strict_warnings(winnow_sanitizer_settings)

add_library(winnow_sanitized INTERFACE)
set(is_executable $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
target_sources(winnow_sanitized INTERFACE
  $<${is_executable}:$<TARGET_OBJECTS:winnow_sanitizer_settings>>)
link_libraries($<BUILD_INTERFACE:winnow_sanitized>)
