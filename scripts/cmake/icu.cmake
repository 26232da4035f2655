# The module that breaks Chinese, Japanese and Thai into words, in latent-icu/ beside the libraries.
# ICU has 35 MB, so it is loaded only for such text.

add_library(latent-icu MODULE lib/lda/text/icu/word_breaks.cc)
target_link_libraries(latent-icu PRIVATE ICU::uc)
set_target_properties(latent-icu PROPERTIES
  PREFIX ""
  OUTPUT_NAME module
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/latent-icu
  CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH "$ORIGIN/..")
add_dependencies(tools latent-icu)
add_dependencies(latent latent-icu)
