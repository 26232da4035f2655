#include "formats/lda/token_rules.h"

#include <fmt/format.h>

#include <array>

#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::formats {

std::string FormatTokenRules(const TokenRules& rules) {
  constexpr std::array kSplittings = {"", " split=words", " split=spaces"};
  return fmt::format("keep-case={:d} keep-digits={:d} min-length={}{}", rules.keep_case,
                     rules.keep_digits, rules.min_length,
                     kSplittings.at(static_cast<size_t>(rules.splitting)));
}

TokenRules ParseTokenRules(std::string_view text) {
  const auto has = [&](std::string_view setting) { return text.find(setting) != text.npos; };
  const std::string_view numbers = text.substr(0, text.find(" split="));
  const TokenRules rules{
      .splitting = has("split=words")    ? Splitting::kWords
                   : has("split=spaces") ? Splitting::kSpaces
                                         : Splitting::kLetters,
      .keep_case = has("keep-case=1"),
      .keep_digits = has("keep-digits=1"),
      .min_length = ParseNumber<uint32_t>(numbers.substr(numbers.rfind('=') + 1)).value_or(0)};
  if (FormatTokenRules(rules) != text) {
    throw FormatError(fmt::format("unknown tokeniser settings {}", Quote(text)));
  }
  return rules;
}

}  // namespace latent::formats
