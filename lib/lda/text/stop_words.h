// The built-in stop lists. They are this project's own, and are model-labelled.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace latent::lda {

// `language` is an entry of formats::kLanguages.
std::vector<std::string> StopWordsOf(std::string_view language);

}  // namespace latent::lda
