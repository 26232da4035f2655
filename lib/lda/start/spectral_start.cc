#include "lib/lda/start/spectral_start.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "formats/remedy.h"
#include "lib/lda/start/seeded_loadings.h"
#include "lib/lda/start/sharpening.h"
#include "lib/lda/start/varimax.h"
#include "lib/lda/term_map.h"

namespace latent::lda {
namespace {

constexpr size_t kMaxTerms = 20'000;
constexpr int kSharpeningPasses = 100;

// Documents that lie end to end.
struct Sample {
  std::vector<TermWeight> entries;
  std::vector<size_t> sizes;
};

// A hash chooses them, since any fixed stride might fit the order of the corpus. The seed has no
// part in it.
Sample TakeShare(const TrainingJob& job) {
  const simd::Random random(0);
  const auto is_taken = [&](uint64_t index) {
    return random.Fork(index).Uniform() < job.start_share;
  };
  Sample own;
  Corpus::Block block;
  for (uint64_t index = 0, last_read = UINT64_MAX; index < job.corpus.documents(); ++index) {
    if (!is_taken(index)) continue;
    const uint64_t needed = index / Corpus::kBlockDocuments;
    if (std::exchange(last_read, needed) != needed) job.corpus.ReadBlock(needed, block);
    const std::span<const TermWeight> terms =
        block.documents[index % Corpus::kBlockDocuments].terms;
    own.entries.insert(own.entries.end(), terms.begin(), terms.end());
    own.sizes.push_back(terms.size());
  }
  return own;
}

// Those in the most documents, in rising order.
std::vector<uint32_t> CommonestTerms(const Sample& sample, uint32_t limit) {
  std::vector<uint32_t> frequencies(limit);
  std::vector<uint32_t> terms;
  for (const TermWeight& entry : sample.entries) {
    if (frequencies[entry.term]++ == 0) terms.push_back(entry.term);
  }
  std::ranges::stable_sort(terms, std::greater(), [&](uint32_t term) { return frequencies[term]; });
  terms.resize(std::min(terms.size(), kMaxTerms));
  std::ranges::sort(terms);
  return terms;
}

// Its terms are the places in `terms`.
Corpus InTermsOf(const Sample& sample, std::span<const uint32_t> terms, const TrainingJob& job) {
  std::vector<uint32_t> places(job.corpus.terms(), kAbsent);
  for (uint32_t place = 0; place < terms.size(); ++place) places[terms[place]] = place;
  Corpus corpus(terms.size(), job.resources.temp_dir);
  std::span<const TermWeight> rest = sample.entries;
  std::vector<TermWeight> kept;
  for (uint32_t row = 0; row < sample.sizes.size(); rest = rest.subspan(sample.sizes[row++])) {
    kept.clear();
    for (const auto [term, weight] : rest.first(sample.sizes[row])) {
      if (places[term] != kAbsent) kept.push_back({places[term], weight});
    }
    if (!kept.empty()) corpus.Append({row, kept});
  }
  return corpus;
}

std::vector<LentTokens> SeedPriorOfSample(std::span<const uint32_t> terms, const TrainingJob& job) {
  std::vector<LentTokens> prior;
  for (const auto [term, topic, tokens] : job.seed_prior) {
    const auto place = std::ranges::lower_bound(terms, term);
    if (place == terms.end() || *place != term) continue;
    prior.push_back({static_cast<uint32_t>(place - terms.begin()), topic,
                     static_cast<float>(tokens * job.start_share)});
  }
  return prior;
}

// A topic only leans towards its group, and is mostly the corpus at large, so that the documents
// have the last word. Noise parts the topics whose groups are empty.
FirstTopics FromLoadings(const Corpus& sample, std::span<const LentTokens> seed_prior,
                         const TrainingJob& job) {
  constexpr double kAtLarge = 15;
  const uint32_t topics = job.options.topics;
  simd::Random random = simd::Random(job.options.seed).Fork(kSpectralStream);
  FirstTopics first{topics, std::vector<uint32_t>(sample.terms()),
                    VarimaxLoadings(sample, topics, random.Fork(0), job.pool)};
  std::iota(first.terms.begin(), first.terms.end(), 0);
  SeedLoadings(sample.terms(), seed_prior, first.shares);
  std::vector<double> sums(topics);
  for (size_t i = 0; i < first.shares.size(); ++i) sums[i % topics] += first.shares[i];
  const std::span<const double> totals = sample.term_totals();
  const double tokens = std::accumulate(totals.begin(), totals.end(), 0.0);
  for (size_t i = 0; i < first.shares.size(); ++i) {
    const double sum = sums[i % topics];
    const double lift =
        sum > 0 ? first.shares[i] / sum * tokens / totals[i / topics] : 2 * random.Uniform();
    first.shares[i] = static_cast<float>(lift + kAtLarge);
  }
  first.ScaleRowsToOne();
  return first;
}

void RequireRoom(const TrainingJob& job) try {
  constexpr double kBytesPerEntry = 52;
  constexpr double kBytesPerCell = 20;
  const double rows =
      std::min<size_t>(job.corpus.terms(), kMaxTerms) + job.start_share * job.documents / 2;
  job.resources.RequireRoomFor(
      job.start_share * job.entries * kBytesPerEntry + rows * job.options.topics * kBytesPerCell,
      fmt::format("a spectral start of {} topics", job.options.topics));
} catch (const formats::JobError& error) {
  const std::string remedy = error.remedy().empty() ? "use" : error.remedy() + ", or use";
  throw formats::JobError(error.what(), remedy + " --start random");
}

}  // namespace

FirstTopics SpectralStart(const TrainingJob& job) {
  RequireRoom(job);
  const Sample own = TakeShare(job);
  const Sample all{job.ranks.Join<TermWeight>(own.entries), job.ranks.Join<size_t>(own.sizes)};
  std::vector<uint32_t> terms = CommonestTerms(all, job.corpus.terms());
  if (terms.empty()) return {};
  const std::vector<LentTokens> seed_prior = SeedPriorOfSample(terms, job);
  FirstTopics first = FromLoadings(InTermsOf(all, terms, job), seed_prior, job);
  Sharpen(InTermsOf(own, terms, job), seed_prior, kSharpeningPasses, job, first);
  first.terms = std::move(terms);
  return first;
}

}  // namespace latent::lda
