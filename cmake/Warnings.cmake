function(winnow_strict_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${WINNOW_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wconversion -Wshadow -Wvla
      "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
      $<$<BOOL:${MINGW}>:-Wno-float-conversion> # Its own isfinite sets this off.
      $<$<BOOL:${WINNOW_WERROR}>:-Werror>)
  endif()
endfunction()
