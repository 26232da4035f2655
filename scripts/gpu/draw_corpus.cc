// draw-corpus FILE DOCUMENTS TERMS SEED writes a Matrix Market corpus of 200 tokens a document. It
// has 100 topics, which are the same for every seed: each is Zipf's law on its own order of terms.
#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <string>
#include <vector>

#include "formats/lda/matrix_entries.h"
#include "lib/lda/corpus.h"
#include "lib/simd/random.h"

int main(int argc, char** argv) {
  using namespace latent;
  if (argc != 5) return 2;
  constexpr uint64_t kTopics = 100;
  const uint32_t documents = std::stoul(argv[2]);
  const uint32_t terms = std::stoul(argv[3]);
  simd::Random random(std::stoul(argv[4]));
  std::ofstream file(argv[1]);
  const auto write_header = [&](uint64_t entries) {
    file << fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {:12}\n", documents,
                        terms, entries);
  };
  write_header(0);
  uint64_t entries = 0;
  std::string lines;
  for (uint32_t row = 0; row < documents; ++row) {
    const simd::Random topics_of_document = random.Fork(row);
    std::vector<lda::TermWeight> tokens(200);
    for (lda::TermWeight& token : tokens) {
      const uint64_t topic = topics_of_document.At(random.Below(1 + random.Below(8))) % kTopics;
      const auto rank = static_cast<uint64_t>(20 * std::pow(terms / 20.0F, random.Uniform()));
      token = {static_cast<uint32_t>(simd::Random(topic).Fork(rank).Below(terms)), 1};
    }
    lda::SortAndSum(tokens);
    entries += tokens.size();
    lines.clear();
    for (const auto [term, weight] : tokens) formats::AppendEntry({row, term, weight}, lines);
    file << lines;
  }
  file.seekp(0);
  write_header(entries);
  return file.flush() ? 0 : 1;
}
