# CPack runs this on the staged files before it packs them. It adds the licences of the other
# projects whose code is compiled in, as this machine has them, and compresses the man pages.

# Copies the copyright file of the Debian package that `path` came from.
function(add_licence_of path folder)
  file(REAL_PATH ${path} path)
  string(REGEX REPLACE "^/usr" "" unmerged ${path})
  execute_process(COMMAND dpkg-query --search ${path} ${unmerged} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:,]+" package "${owner}")
  if(NOT EXISTS /usr/share/doc/${package}/copyright)
    message(FATAL_ERROR "No licence was found for ${path}: /usr/share/doc/${package}/copyright")
  endif()
  configure_file(/usr/share/doc/${package}/copyright ${folder}/${package} COPYONLY)
endfunction()

file(GLOB_RECURSE tool ${CPACK_TEMPORARY_DIRECTORY}/ft-predict)
list(FILTER tool INCLUDE REGEX "/bin/ft-predict$")
string(REGEX REPLACE "/bin/ft-predict$" "/share/doc/latent/licences" licences ${tool})
foreach(path IN LISTS CPACK_LATENT_COMPILED_IN)
  add_licence_of(${path} ${licences})
endforeach()

file(GLOB_RECURSE pages ${CPACK_TEMPORARY_DIRECTORY}/*.[17])
list(FILTER pages INCLUDE REGEX "/man[17]/")
if(pages)
  execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
endif()
