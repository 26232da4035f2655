#include "lib/lda/text/phrases.h"

#include <algorithm>
#include <cmath>

#include "formats/string_table.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

constexpr uint64_t kMinCount = 5;
constexpr uint64_t kSampleBytes = 256 << 20;

// Content words and their pairs share one table, in which only a pair has a space.
class Tally {
 public:
  void AddText(std::string_view text, Tokenizer& tokenizer) {
    text = tokenizer.Segment(text);
    std::string pair;
    for (std::string_view word; !(word = tokenizer.TakeWord(text)).empty(); ++tokens_) {
      if (!tokenizer.IsContentWord(word)) continue;
      Add(word, 1);
      std::string_view rest = text;
      const std::string_view next = tokenizer.TakeAdjacentWord(rest);
      if (!next.empty() && next != word && tokenizer.IsContentWord(next))
        Add(pair.assign(word).append(" ").append(next), 1);
    }
  }

  void Merge(const Tally& other) {
    tokens_ += other.tokens_;
    for (uint32_t i = 0; i < other.counts_.size(); ++i) Add(other.keys_[i], other.counts_[i]);
  }

  std::vector<std::string> Phrases(double min_npmi) const {
    std::vector<std::string> phrases;
    for (uint32_t i = 0; i < counts_.size(); ++i) {
      const std::string_view pair = keys_[i];
      const size_t space = pair.find(' ');
      if (counts_[i] < kMinCount || space == pair.npos) continue;
      const double both = LogShare(pair);
      const double pmi = both - LogShare(pair.substr(0, space)) - LogShare(pair.substr(space + 1));
      if (std::isfinite(pmi) && pmi >= min_npmi * -both) phrases.emplace_back(pair);
    }
    std::ranges::sort(phrases);
    return phrases;
  }

 private:
  void Add(std::string_view key, uint64_t count) {
    const uint32_t id = keys_.Add(key);
    if (id == counts_.size()) counts_.emplace_back();
    counts_[id] += count;
  }

  // A word that only ever opens a phrase of the stop list has no count.
  double LogShare(std::string_view key) const {
    const uint32_t id = keys_.Find(key);
    return std::log(id == kAbsent ? 0 : 1.0 * counts_[id] / tokens_);
  }

  formats::StringTable keys_;
  std::vector<uint64_t> counts_;
  uint64_t tokens_ = 0;
};

}  // namespace

std::vector<std::string> FindPhrases(const TextBlocks& texts, const Lexicon& lexicon,
                                     double min_npmi, data::Context& context) {
  struct Job {
    size_t block = 0;
    Tally tally;
  };
  const size_t stride = texts.bytes / kSampleBytes + 1;
  size_t taken = 0;
  Tally all;
  const auto read = [&](Job& job) { return (job.block = stride * taken++) < texts.count; };
  const auto count = [&](Job& job, int /*worker*/) {
    job.tally = {};
    Tokenizer tokenizer(lexicon);
    texts.for_each(job.block, [&](std::string_view text) { job.tally.AddText(text, tokenizer); });
  };
  const auto merge = [&](Job& job) {
    all.Merge(job.tally);
    context.observer().Advance({.phase = "finding phrases",
                                .done = job.block + 1,
                                .unit = "blocks",
                                .fraction = (job.block + 1.0) / texts.count});
  };
  parallel::RunPipeline<Job>(context.pool(), {.read = read, .work = count, .write = merge});
  return all.Phrases(min_npmi);
}

}  // namespace latent::lda
