#include "tests/support/topics_sandbox.h"

#include <fmt/format.h>

#include <array>
#include <filesystem>
#include <map>

#include "lib/simd/random.h"

namespace latent::test {

TopicsSandbox::TopicsSandbox() {
  std::filesystem::copy(SourcePath("docs/examples/hobbies.mm"), Path("in.mm"));
  std::filesystem::copy(SourcePath("docs/examples/hobbies_wordids.txt"), Path("ids"));
}

// On how many topics each pair of one subject's words is among the first five.
std::string TopicsSandbox::SubjectsOf(const std::string& model) {
  return fmt::format(R"(
    for pair in butter:flour goal:match melody:guitar orbit:planet soil:seeds; do
      lda-topics {} --top 5 | grep -w "${{pair%:*}}" | grep -cw "${{pair#*:}}"
    done | tr '\n' ' ')",
                     model);
}

void TopicsSandbox::WritePlanted(std::string_view name, int documents, int seed) const {
  constexpr uint64_t kTopics = 8;
  constexpr uint64_t kTermsPerTopic = 50;
  simd::Random random(seed);
  std::string lines;
  size_t entries = 0;
  for (int row = 1; row <= documents; ++row) {
    const std::array topics = {random.Below(kTopics), random.Below(kTopics)};
    std::map<uint64_t, int> counts;
    for (int token = 0; token < 60; ++token) {
      ++counts[topics[token % 2] * kTermsPerTopic + random.Below(1 + random.Below(kTermsPerTopic))];
    }
    for (const auto& [term, count] : counts)
      lines += fmt::format("{} {} {}\n", row, term + 1, count);
    entries += counts.size();
  }
  Write(name, fmt::format("%%MatrixMarket matrix coordinate integer general\n{} {} {}\n{}",
                          documents, kTopics * kTermsPerTopic, entries, lines));
}

int TopicsSandbox::TokensOf(const std::string& model) const {
  return std::stoi(Output("lda-topics --json " + model + R"( | grep -Po '"tokens":\K\d+')"));
}

}  // namespace latent::test
