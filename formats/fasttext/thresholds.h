// A list of one threshold for each label, as people keep it: two columns, CSV, flat YAML or JSON.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace latent::formats {

struct LabelThreshold {
  std::string label;
  double value = 0;
  uint64_t line = 0;
};

// A line is a label, then blanks or one of ":,;=", then a number from 0 to 1. Either may be quoted.
// Blank lines, comments from "#", and a first line that ends in a heading such as "threshold" are
// skipped. After a blank, a semicolon or a quote, the number may have a decimal comma.
std::vector<LabelThreshold> ParseThresholds(std::string_view text);

}  // namespace latent::formats
