// A threshold for each label, as people keep them: YAML, JSON, a table, or plain lines.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace latent::formats {

// fastText adds 1e-5 to a probability, once for each level of a tree, so a score can pass 1.
inline constexpr double kMaxScore = 1.001;

struct LabelThreshold {
  std::string label;
  double value = 0;
  uint64_t line = 0;
};

// Reads a mapping in YAML or JSON, a table whose header names the columns, or lines that each have
// a label and a number. A line that opens with one of the model's labels is never taken for a
// title, a header or a comment.
std::vector<LabelThreshold> ParseThresholds(std::string_view text,
                                            const std::function<bool(std::string_view)>& is_label);

// A mapping with a line for each label, which is both JSON and YAML.
std::string SpellThresholds(std::span<const LabelThreshold> thresholds);

}  // namespace latent::formats
