# The relocatable bundle: the tools in bin/, and in lib/ all that they need but the C library.
#   cmake --install build --component bundle --prefix DIR
# MPI and the GPU's driver must be the node's own, so they are left out too.

if(POLICY CMP0207)
  cmake_policy(SET CMP0207 NEW) # It is about backslashes, and warns unless it is set.
endif()

set(in_bundle COMPONENT bundle EXCLUDE_FROM_ALL)
set(not_bundled "^ld-linux|^lib(c|m|dl|rt|pthread|cuda)[.]so")

foreach(tool IN LISTS tools)
  install_tool(${tool} ${in_bundle})
endforeach()
install_documents(${in_bundle})
install_parquet(${CMAKE_INSTALL_LIBDIR} ${in_bundle})
install(TARGETS latent-cli RUNTIME_DEPENDENCY_SET bundled_libraries LIBRARY ${in_bundle} NAMELINK_SKIP)
install(TARGETS latent-icu RUNTIME_DEPENDENCY_SET bundled_libraries
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/latent-icu ${in_bundle})
install(RUNTIME_DEPENDENCY_SET bundled_libraries PRE_EXCLUDE_REGEXES ${not_bundled} LIBRARY ${in_bundle})
