# Each tool writes its own man page and bash completion into share/ of the build folder, and
# latent(7) lists what those pages say that they are for.

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "The tools cannot run here: there will be no man pages or completion")
  return()
endif()
set(has_manuals ON)
set(man_dir ${PROJECT_BINARY_DIR}/share/man)
set(completion_dir ${PROJECT_BINARY_DIR}/share/bash-completion/completions)

foreach(tool IN LISTS tools)
  set(page ${man_dir}/man1/${tool}.1)
  add_custom_command(OUTPUT ${page} ${completion_dir}/${tool}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${man_dir}/man1 ${completion_dir}
    COMMAND ${tool} --help=man > ${page}
    COMMAND ${tool} --help=bash > ${completion_dir}/${tool}
    DEPENDS ${tool} latent-cli
    VERBATIM)
  list(APPEND pages ${page})
endforeach()

add_custom_command(OUTPUT ${man_dir}/man7/latent.7
  COMMAND ${CMAKE_COMMAND} "-Dpages=${pages}" -Dversion=${PROJECT_VERSION}
          -Doutput=${man_dir}/man7/latent.7 -P ${CMAKE_CURRENT_LIST_DIR}/overview.cmake
  DEPENDS ${pages} ${CMAKE_CURRENT_LIST_DIR}/overview.cmake ${CMAKE_CURRENT_LIST_DIR}/latent.7.in
  VERBATIM)
target_sources(tools PRIVATE ${man_dir}/man7/latent.7)
