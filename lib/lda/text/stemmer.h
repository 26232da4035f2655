// Snowball's stemmers.
#pragma once

#include <memory>
#include <string_view>

struct sb_stemmer;

namespace latent::lda {

// Each thread has its own.
class Stemmer {
 public:
  // Throws an OptionError if there is none for the language.
  explicit Stemmer(std::string_view language);

  // The word is in lower case. Its stem lives until the next call.
  std::string_view Stem(std::string_view word);

 private:
  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer_;
};

}  // namespace latent::lda
