#include "formats/lda/token_rules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/text.h"

namespace latent::formats {

std::string_view LanguageOf(std::string_view code) {
  const auto* found =
      std::ranges::find(kLanguages, LowerCase(code.substr(0, code.find_first_of("-_"))));
  if (found != kLanguages.end()) return *found;
  throw OptionError(
      fmt::format("{} is not one of the languages {}", Quote(code), fmt::join(kLanguages, " ")));
}

std::string FormatTokenRules(const TokenRules& rules) {
  constexpr std::array kSplittings = {"", " split=words", " split=spaces"};
  return fmt::format("keep-case={:d} keep-digits={:d} min-length={}{}{}{}{}{}", rules.keep_case,
                     rules.keep_digits, rules.min_length,
                     kSplittings.at(static_cast<size_t>(rules.splitting)),
                     rules.language.empty() ? "" : " language=", rules.language,
                     rules.stem ? " stem" : "", rules.tfidf ? " tf-idf" : "");
}

TokenRules ParseTokenRules(std::string_view text) {
  TokenRules rules{.splitting = Splitting::kLetters};
  for (std::string_view rest = text, setting; !(setting = TakeField(rest)).empty();) {
    const std::string_view value = setting.substr(setting.find('=') + 1);
    if (setting == "split=words") rules.splitting = Splitting::kWords;
    if (setting == "split=spaces") rules.splitting = Splitting::kSpaces;
    if (setting.starts_with("min-length="))
      rules.min_length = ParseNumber<uint32_t>(value).value_or(0);
    if (const auto* code = std::ranges::find(kLanguages, value); code != kLanguages.end())
      rules.language = *code;
    rules.keep_case |= setting == "keep-case=1";
    rules.keep_digits |= setting == "keep-digits=1";
    rules.stem |= setting == "stem";
    rules.tfidf |= setting == "tf-idf";
  }
  if (FormatTokenRules(rules) != text) {
    throw FormatError(fmt::format("unknown tokeniser settings {}", Quote(text)));
  }
  return rules;
}

}  // namespace latent::formats
