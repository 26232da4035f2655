# CPack reads this once for each generator, to learn which components it is to pack.

if(CPACK_GENERATOR STREQUAL "DEB")
  list(REMOVE_ITEM CPACK_COMPONENTS_ALL bundle)
else()
  # Not as a component package, which would leave out what package_documents.cmake adds.
  list(TRANSFORM CPACK_INSTALL_CMAKE_PROJECTS REPLACE "^ALL$" bundle)
endif()
