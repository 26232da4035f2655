# What `cmake --install` puts in place, in two components, which become two Debian packages: mpi has
# the tools that need MPI, and main has all else. bundle.cmake adds a third, which is asked for by name.

include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

# Any further arguments go to each install().
function(install_tool tool)
  install(TARGETS ${tool} RUNTIME ${ARGN})
  if(has_manuals)
    install(FILES ${man_dir}/man1/${tool}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 ${ARGN})
    install(FILES ${completion_dir}/${tool}
      DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions ${ARGN})
  endif()
endfunction()

function(install_documents)
  if(LATENT_CUDA_LICENCE)
    install(FILES ${LATENT_CUDA_LICENCE} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME cuda-runtime ${ARGN})
  endif()
  if(has_manuals)
    install(FILES ${man_dir}/man7/latent.7 DESTINATION ${CMAKE_INSTALL_MANDIR}/man7 ${ARGN})
  endif()
endfunction()

foreach(tool IN LISTS tools)
  if(tool MATCHES "-mpi$")
    install_tool(${tool} COMPONENT mpi)
  else()
    install_tool(${tool})
  endif()
endforeach()
install_documents()
install(TARGETS latent-cli LIBRARY NAMELINK_SKIP)
install(TARGETS latent-icu LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/latent-icu)
install_parquet(${CMAKE_INSTALL_LIBDIR})

# find_package(latent) gives the target latent::latent, and the headers of lib/api as <latent/...>.
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/latent)
install(TARGETS latent EXPORT latent INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY lib/api/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/latent FILES_MATCHING PATTERN *.h)
install(EXPORT latent NAMESPACE latent:: FILE latentTargets.cmake DESTINATION ${config_dir})
set(config "")
if(NOT BUILD_SHARED_LIBS)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake config)
  string(APPEND config "latent_require_found()\n")
  if(TARGET latent-cuda)
    string(APPEND config "find_package(CUDAToolkit REQUIRED)\n")
  endif()
endif()
file(WRITE ${PROJECT_BINARY_DIR}/latentConfig.cmake
  "${config}include(\${CMAKE_CURRENT_LIST_DIR}/latentTargets.cmake)\n")
write_basic_package_version_file(latentConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/latentConfig.cmake ${PROJECT_BINARY_DIR}/latentConfigVersion.cmake
  DESTINATION ${config_dir})
