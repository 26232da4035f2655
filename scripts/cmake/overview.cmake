# Run with -P: writes latent(7) to `output`, with an entry for the NAME line of each of the `pages`.

foreach(page IN LISTS pages)
  file(READ ${page} text)
  string(REGEX MATCH "\n\\.SH NAME\n([^ ]+) \\\\- ([^\n]+)" _ "${text}")
  string(APPEND tools ".TP\n.BR ${CMAKE_MATCH_1} (1)\n${CMAKE_MATCH_2}\n")
endforeach()
string(STRIP "${tools}" tools)
configure_file(${CMAKE_CURRENT_LIST_DIR}/latent.7.in ${output} @ONLY)
file(TOUCH ${output})
