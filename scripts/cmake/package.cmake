# The target `package`: the Debian packages latent and latent-mpi, in packages/ of the build folder.
# It needs Debian's tools.

set(LATENT_PACKAGE_CONTACT "Unspecified <root@localhost>" CACHE STRING
  "The Maintainer of the Debian packages")

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT ${LATENT_PACKAGE_CONTACT})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package_documents.cmake)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL main)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tools that find labels, topics and hidden states")

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME latent)
set(CPACK_DEBIAN_MAIN_DESCRIPTION
  "Command-line tools for fastText classifiers, LDA topic models and hidden\n\
Markov models, with their library and its C++ headers.")
# Other programs link to the library, and the tools need exactly their own build of it.
file(WRITE ${PROJECT_BINARY_DIR}/debian/triggers "activate-noawait ldconfig\n")
file(WRITE ${PROJECT_BINARY_DIR}/debian/shlibs
  "liblatent ${PROJECT_VERSION_MAJOR} latent (>= ${PROJECT_VERSION})\n"
  "liblatent-cli ${PROJECT_VERSION_MAJOR} latent (= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA
  ${PROJECT_BINARY_DIR}/debian/triggers ${PROJECT_BINARY_DIR}/debian/shlibs)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

if(MPI_FOUND)
  list(APPEND CPACK_COMPONENTS_ALL mpi)
  set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS latent-mpi)
  set(CPACK_DEBIAN_MPI_PACKAGE_NAME latent-mpi)
  set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "latent (= ${PROJECT_VERSION}), openmpi-bin")
  set(CPACK_DEBIAN_MPI_DESCRIPTION "This adds lda-train-mpi, which trains one topic model on many\n\
machines.")
endif()

# For package_documents.cmake.
set(CPACK_LATENT_COMPILED_IN ${CLI11_CONFIG} ${Eigen3_CONFIG})

include(CPack)
