#include "formats/fasttext/word_vectors.h"

#include <fmt/format.h>

#include <cmath>

#include "formats/fields.h"
#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {

bool OpensAsWordVectors(std::string_view head) {
  std::string_view line = head.substr(0, head.find_first_of("\r\n"));
  return ParseNumber<uint64_t>(TakeField(line)) && ParseNumber<uint64_t>(Trimmed(line));
}

VectorsHeader ParseVectorsHeader(std::string_view line) {
  const auto count = ParseNumber<uint64_t>(TakeField(line));
  const auto dim = ParseNumber<uint64_t>(TakeField(line));
  if (!count || !dim || !TakeField(line).empty()) {
    throw FormatError("word vectors must open with their count and dimension, as in '2000 300'", 1);
  }
  if (*dim == 0) throw FormatError("the vectors have no dimensions", 1);
  RequireWithinLimit(*dim, "dimensions", kMaxDimensions);
  RequireWithinLimit(*count, "words", kMaxTokens);
  return {*count, *dim};
}

std::string_view ParseVectorLine(std::string_view line, std::span<float> values) {
  const std::string_view word = TakeField(line);
  size_t count = 0;
  for (std::string_view field; !(field = TakeField(line)).empty(); ++count) {
    const auto value = ParseNumber<float>(field);
    if (!value || !std::isfinite(*value)) {
      throw FormatError(fmt::format("{} is not a finite number", Quote(field)), 1);
    }
    if (count < values.size()) values[count] = *value;
  }
  if (count != values.size()) {
    throw FormatError(fmt::format("{} has {} numbers, not {}", Quote(word), count, values.size()),
                      1);
  }
  return word;
}

void AppendVectorLine(std::string& text, std::string_view word, std::span<const float> values) {
  text.append(word).push_back(' ');
  AppendVectorValues(text, values);
}

void AppendVectorValues(std::string& text, std::span<const float> values) {
  constexpr int kDigits = 5;
  for (const float value : values) {
    AppendGeneral(text, value, kDigits);
    text += ' ';
  }
  text += '\n';
}

}  // namespace latent::formats
