#include "lib/fasttext/train/job/split_examples.h"

#include <cmath>
#include <numbers>
#include <unordered_map>

#include "formats/text.h"
#include "lib/data/digest.h"
#include "lib/fasttext/token.h"
#include "lib/simd/random.h"

namespace latent::fasttext {
namespace {

struct Digests {
  uint64_t words;
  uint64_t first_label;
};

Digests DigestsOf(std::string_view line, std::string_view label_prefix) {
  data::Digest words;
  std::string_view first_label;
  ForEachWord(line, [&](const Token& token) {
    if (!token.text.starts_with(label_prefix)) return words.Add(token.text);
    if (first_label.empty()) first_label = token.text;
  });
  return {words.value(), data::Digest::Of(first_label)};
}

}  // namespace

SplitExamples::SplitExamples(const ExampleSource& source, const std::string& label_prefix,
                             uint64_t seed, data::Context& context)
    : name_(source.name), lines_(context.temp_dir) {
  simd::Random random(seed);
  std::unordered_map<uint64_t, double> place_of_words;
  std::unordered_map<uint64_t, double> last_of_label;
  uint64_t examples = 0;
  const auto digest = [&](std::vector<Digests>& digests, const ExampleBlock& block,
                          int /*worker*/) {
    digests.clear();
    for (std::string_view rest = block.lines; !rest.empty();)
      digests.push_back(DigestsOf(formats::TakeLine(rest), label_prefix));
  };
  const auto keep = [&](const std::vector<Digests>& digests, const ExampleBlock& block) {
    lines_.StartBlock();
    lines_.Append(block.lines);
    Block& kept =
        blocks_.emplace_back(Block{.origins = block.origins, .spellings = block.spellings});
    for (size_t i = 0; i < kept.origins.size(); ++i) kept.origins[i].number = examples + i;
    for (const auto& [words, first_label] : digests) {
      const auto [place, is_new] = place_of_words.try_emplace(words);
      if (is_new) {  // Steps of the golden ratio spread evenly, however many there are.
        double& last = last_of_label.try_emplace(first_label, random.Real()).first->second;
        place->second = last = std::fmod(last + std::numbers::phi, 1);
      }
      kept.places.push_back(place->second);
    }
    context.observer().Advance({"splitting", examples += digests.size(), "lines", block.fraction});
  };
  source.Read<std::vector<Digests>>(context.pool(), digest, keep);
}

ExampleSource SplitExamples::Select(Stretch stretch, bool is_within,
                                    const std::set<uint64_t>& except) const {
  return ExamplesInMemory(name_, blocks_.size(), [=, this](size_t number, ExampleBlock& block) {
    const auto& [places, origins, spellings] = blocks_[number];
    block.spellings.insert(spellings.begin(), spellings.end());
    std::string lines;
    lines_.ReadOnto(number, lines);
    std::string_view rest = lines;
    for (size_t i = 0; i < places.size(); ++i) {
      const std::string_view line = formats::TakeLine(rest);
      if ((places[i] >= stretch.first && places[i] < stretch.end) != is_within) continue;
      if (!origins.empty() && except.contains(origins[i].number)) continue;
      block.lines.append(line).push_back('\n');
      if (!origins.empty()) block.origins.push_back(origins[i]);
    }
  });
}

}  // namespace latent::fasttext
