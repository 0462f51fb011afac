# A script: writes to OUTPUT a C initialiser {path, text} for each file in ROOT/winnow. The text is
# an array, as compilers limit the length of a string literal.
file(GLOB headers RELATIVE ${ROOT} ${ROOT}/winnow/*)
set(table "")
foreach(header IN LISTS headers)
  file(READ ${ROOT}/${header} digits HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${digits}")
  string(APPEND table "{\"${header}\", (const char[]){${characters}0}},\n")
endforeach()
file(WRITE ${OUTPUT} "${table}")
