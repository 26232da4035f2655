#include "tests/support/fasttext_sandbox.h"

#include <fmt/format.h>

#include <array>
#include <random>

namespace latent::test {

std::string LabelledText(size_t lines, uint32_t languages, uint32_t seed) {
  constexpr std::array kOnsets = {"b", "ch", "d", "k", "l",  "m", "n",
                                  "ř", "s",  "t", "ж", "中", "Z"};
  constexpr std::array kVowels = {"a", "e", "i", "o", "u", "é", "文"};
  std::mt19937 random(seed);
  const auto skewed = [&](uint32_t count) {
    const uint32_t first = random() % count;
    return std::min<uint32_t>(first, random() % count);
  };
  std::string text;
  for (size_t line = 0; line < lines; ++line) {
    const uint32_t language = skewed(languages);
    text += fmt::format("__label__l{}", language);
    if (random() % 8 == 0) text += fmt::format(" __label__l{}", (language + 1) % languages);
    for (uint32_t words = 1 + random() % 20; words > 0; --words) {
      text += ' ';
      for (uint32_t syllables = 1 + skewed(4); syllables > 0; --syllables) {
        const uint32_t syllable = language * 5 + skewed(9);
        text += kOnsets[syllable % kOnsets.size()];
        text += kVowels[syllable % kVowels.size()];
      }
    }
    text += '\n';
  }
  return text;
}

fasttext::ExampleSource LabelledExamples(size_t lines, uint32_t languages, uint32_t seed) {
  return fasttext::ExamplesInMemory("examples", 1, [=](size_t /*item*/, auto& block) {
    block.lines = LabelledText(lines, languages, seed);
  });
}

FastTextSandbox::FastTextSandbox() {
  Write("train.txt", LabelledText(1200, 18, 1));
  Write("test.txt", LabelledText(400, 18, 2));
}

void FastTextSandbox::Train(const std::string& name, const std::string& flags) const {
  Output(
      fmt::format("ft-train -input train.txt -output {} -thread 1 -dim 12 -bucket 3000 "
                  "-epoch 5 -lr 1 {}",
                  name, flags));
}

void FastTextOracle::SetUp() {
  if (!HasProgram("fasttext")) GTEST_SKIP() << "Debian's fasttext is not installed";
}

}  // namespace latent::test
