// Ways to prepare a text before it is classified or learned from.
#pragma once

#include <string>
#include <string_view>

namespace latent::fasttext {

struct Cleaning {
  // Unicode's one-to-one mapping, and U+0130 to "i" with a combining dot. No final-sigma rule.
  bool lowercase = false;
  // Lowercases, and deletes digits, malformed bytes, and all else that is neither a word character
  // nor a space. It is what fastText-turbo's -normProb does.
  bool normalize = false;
  // Python's str.strip and str.splitlines: Unicode's spaces go from both ends, and its line breaks
  // become spaces.
  bool unicode_breaks = false;

  bool any() const { return lowercase || normalize || unicode_breaks; }
};

void AppendCleaned(std::string& cleaned, std::string_view text, Cleaning cleaning);

}  // namespace latent::fasttext
