// A file of thresholds, in any of its formats.
#include "formats/fasttext/thresholds.h"

#include "tests/fuzz/harness.h"

namespace latent::fuzz {

void Thresholds(std::string_view bytes) {
  const auto is_label = [](std::string_view name) { return name == "en" || name == "#food"; };
  Accepts([&] {
    for (const formats::LabelThreshold& entry : formats::ParseThresholds(bytes, is_label)) {
      Expect(!entry.label.empty() && entry.value >= 0 && entry.value <= formats::kMaxScore);
    }
  });
}

}  // namespace latent::fuzz
