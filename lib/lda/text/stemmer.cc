#include "lib/lda/text/stemmer.h"

#include <fmt/format.h>
#include <libstemmer.h>

#include <new>
#include <string>

#include "formats/remedy.h"

namespace latent::lda {

Stemmer::Stemmer(std::string_view language)
    : stemmer_(sb_stemmer_new(std::string(language).c_str(), nullptr), sb_stemmer_delete) {
  if (!stemmer_) {
    throw formats::OptionError(fmt::format("there is no stemmer for the language {}", language),
                               "leave out --stem");
  }
}

std::string_view Stemmer::Stem(std::string_view word) {
  const sb_symbol* stem =
      sb_stemmer_stem(stemmer_.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                      static_cast<int>(word.size()));
  if (stem == nullptr) throw std::bad_alloc();
  const size_t size = sb_stemmer_length(stemmer_.get());
  return size == 0 ? word : std::string_view(reinterpret_cast<const char*>(stem), size);
}

}  // namespace latent::lda
