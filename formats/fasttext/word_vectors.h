// fastText's .vec text: a line "count dimension", then one word and its numbers on each line.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace latent::formats {

struct WordVectors {
  std::vector<std::string> words;
  std::vector<float> values;  // One word's after another's.
  size_t dim = 0;
};

struct VectorsHeader {
  uint64_t count = 0;
  uint64_t dim = 0;
};

// Whether the first line of a file is two whole numbers.
bool OpensAsWordVectors(std::string_view head);

// Both take one line without its line end, and throw a FormatError for line 1.
VectorsHeader ParseVectorsHeader(std::string_view line);
// Fills `values` and returns the word.
std::string_view ParseVectorLine(std::string_view line, std::span<float> values);

// With five digits and a space after every number, as fastText writes them.
void AppendVectorValues(std::string& text, std::span<const float> values);
void AppendVectorLine(std::string& text, std::string_view word, std::span<const float> values);

}  // namespace latent::formats
