# CPack runs this on the staged files before it packs them. It adds the licences of the other
# projects whose code they carry, as this machine has them, and compresses the man pages.

# Copies the copyright file of the Debian package that `path` came from, and the texts that it cites.
function(add_licence_of path folder)
  file(REAL_PATH ${path} path)
  string(REGEX REPLACE "^/usr" "" unmerged ${path})
  execute_process(COMMAND dpkg-query --search ${path} ${unmerged} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:,]+" package "${owner}")
  if(NOT EXISTS /usr/share/doc/${package}/copyright)
    message(FATAL_ERROR "No licence was found for ${path}: /usr/share/doc/${package}/copyright")
  endif()
  file(READ /usr/share/doc/${package}/copyright notice)
  file(WRITE ${folder}/${package} "${notice}")

  string(REGEX MATCHALL "/usr/share/common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]" cited "${notice}")
  foreach(text IN LISTS cited)
    if(EXISTS ${text} AND NOT CPACK_GENERATOR STREQUAL "DEB")
      file(COPY ${text} DESTINATION ${folder}/common-licenses FOLLOW_SYMLINK_CHAIN)
    endif()
  endforeach()
endfunction()

set(carried ${CPACK_LATENT_COMPILED_IN})
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${CPACK_LATENT_LIBRARY}
    RESOLVED_DEPENDENCIES_VAR bundled PRE_EXCLUDE_REGEXES ${CPACK_LATENT_NOT_BUNDLED})
  list(APPEND carried ${bundled})
endif()

file(GLOB_RECURSE tool ${CPACK_TEMPORARY_DIRECTORY}/ft-predict)
list(FILTER tool INCLUDE REGEX "/bin/ft-predict$")
string(REGEX REPLACE "/bin/ft-predict$" "/share/doc/latent/licences" licences ${tool})
foreach(path IN LISTS carried)
  add_licence_of(${path} ${licences})
endforeach()
if(DEFINED CPACK_LATENT_CUDA_LICENCE)
  if(NOT EXISTS ${CPACK_LATENT_CUDA_LICENCE})
    message(FATAL_ERROR "The CUDA runtime's licence was not found. "
      "Configure with -DLATENT_CUDA_LICENCE=FILE, or with -DLATENT_CUDA=OFF")
  endif()
  configure_file(${CPACK_LATENT_CUDA_LICENCE} ${licences}/cuda-runtime COPYONLY NO_SOURCE_PERMISSIONS)
endif()

file(GLOB_RECURSE pages ${CPACK_TEMPORARY_DIRECTORY}/*.[17])
list(FILTER pages INCLUDE REGEX "/man[17]/")
if(pages)
  execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
endif()
