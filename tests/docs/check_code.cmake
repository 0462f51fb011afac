# Keeps the manual's code true. In the pages that match the PAGES patterns:
#
# - A block that is quoted from a file under examples/ or tests/ passes. Spacing does not count.
# - Any other `c` block is compiled as the body of a function, with the names in vocabulary.h.
# - A block in any other language fails, unless it is `sh`, `json`, `text` or unlabelled.
# - A table row that starts | `Struct.member` | N | must give that member's offset.
#
# Shaders in this folder are compiled, so put one here to quote it.
# Takes PAGES, the project's ROOT, CC, GLSLC, VULKAN_INCLUDE_DIR and a SCRATCH folder.
cmake_minimum_required(VERSION 3.21)

function(squeeze variable)
  string(REGEX REPLACE "[ \t\r\n]+" "" squeezed "${${variable}}")
  set(${variable} "${squeezed}" PARENT_SCOPE)
endfunction()

function(read_quotable out)
  file(GLOB_RECURSE paths "${ROOT}/examples/*" "${ROOT}/tests/*")
  list(FILTER paths INCLUDE REGEX "(\\.(c|cpp|h|glsl|vert|frag|comp|task|mesh|cmake)|Lists\\.txt)$")
  foreach(path IN LISTS paths)
    file(READ "${path}" text)
    squeeze(text)
    string(APPEND all "${text}\n")
  endforeach()
  set(${out} "${all}" PARENT_SCOPE)
endfunction()

function(must_compile)
  execute_process(COMMAND ${ARGN} -I "${ROOT}/compute/include" RESULT_VARIABLE failed)
  if(failed)
    message(SEND_ERROR "That does not compile.")
  endif()
endfunction()

function(compile_c page line code)
  file(WRITE "${SCRATCH}/block.c" "#include \"vocabulary.h\"\nvoid block(void)\n{\n"
    "#line ${line} \"${page}\"\n${code}\n}\n")
  must_compile("${CC}" -std=c11 -pedantic -Wall -Wno-unused -Werror -fsyntax-only
    "${SCRATCH}/block.c" -I "${CMAKE_CURRENT_LIST_DIR}" -I "${ROOT}/lib/include"
    -I "${VULKAN_INCLUDE_DIR}")
endfunction()

function(check_block page line language code)
  set(quote "${code}")
  squeeze(quote)
  string(FIND "${quotable}" "${quote}" found)
  if(found GREATER -1 OR language MATCHES "^(sh|json|text|)$")
    return()
  elseif(language STREQUAL "c")
    compile_c("${page}" ${line} "${code}")
  else()
    message(SEND_ERROR " ${page}:${line}: this ${language} is in no file of examples/ or tests/")
  endif()
endfunction()

# Code is full of semicolons, so the page is cut up by position and never becomes a list.
function(check_blocks page rest)
  set(line 1)
  while(rest MATCHES "```([^\n]*)\n(.*)")
    set(language "${CMAKE_MATCH_1}")
    set(after "${CMAKE_MATCH_2}")
    string(FIND "${rest}" "```" start)
    string(FIND "${after}" "```" end)
    string(SUBSTRING "${rest}" 0 ${start} prose)
    string(SUBSTRING "${after}" 0 ${end} code)
    advance(line "${prose}\n")
    check_block("${page}" ${line} "${language}" "${code}")
    advance(line "${code}")
    math(EXPR end "${end} + 3")
    string(SUBSTRING "${after}" ${end} -1 rest)
  endwhile()
endfunction()

function(advance counter text)
  string(REGEX MATCHALL "\n" breaks "${text}")
  list(LENGTH breaks count)
  math(EXPR sum "${${counter}} + ${count}")
  set(${counter} ${sum} PARENT_SCOPE)
endfunction()

function(check_offsets page text)
  set(row "\\| `(Wn[A-Za-z]+)\\.([a-z_.]+)` \\| ([0-9]+) \\|")
  string(REGEX MATCHALL "${row}" rows "${text}")
  if(rows)
    string(REGEX REPLACE "${row}" "_Static_assert(offsetof(\\1, \\2) == \\3, \"\\1.\\2 is not at \\3\")"
      claims "${rows}")
    compile_c("${page}" 1 "${claims};")
  endif()
endfunction()

read_quotable(quotable)
file(GLOB pages ${PAGES})
if(NOT pages)
  message(FATAL_ERROR "No page matches ${PAGES}")
endif()
foreach(page IN LISTS pages)
  file(READ "${page}" text)
  check_blocks("${page}" "${text}")
  check_offsets("${page}" "${text}")
endforeach()

file(GLOB shaders "${CMAKE_CURRENT_LIST_DIR}/*")
list(FILTER shaders INCLUDE REGEX "\\.(vert|frag|comp|task|mesh)$")
foreach(shader IN LISTS shaders)
  must_compile("${GLSLC}" --target-env=vulkan1.2 -Werror "${shader}" -o "${SCRATCH}/shader.spv")
endforeach()
