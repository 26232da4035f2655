#include "lib/lda/gibbs/cpu_sampler.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "formats/format_error.h"
#include "lib/lda/gibbs/dense_counts.h"
#include "lib/lda/gibbs/grid.h"
#include "lib/lda/gibbs/sparse_counts.h"
#include "lib/simd/rounding.h"

namespace latent::lda::gibbs {
namespace {

template <class Counts>
class GridSampler : public Sampler {
 public:
  GridSampler(const Corpus& corpus, const CorpusStats& stats, uint32_t topics, size_t parts,
              parallel::ThreadPool& pool, const std::optional<std::string>& temp_dir)
      : pool_(pool),
        terms_(corpus.terms()),
        grid_(corpus, stats, parts, pool, temp_dir),
        counts_(grid_, stats, topics),
        totals_(topics),
        block_totals_(parts * TotalsStride()),
        alpha_(topics + kAlphaPadding),
        scratch_(pool.size()) {
    if (Counts::kOrderByTerm) grid_.OrderBlocksByTerm(pool);
  }

  std::span<const Token> tokens() const override { return grid_.tokens; }
  TokenOrder order() const override {
    return {static_cast<uint32_t>(grid_.parts), Counts::kOrderByTerm};
  }
  void ReleaseTokens() const override { grid_.Release(); }

  void Start(std::vector<Topic> topics) override {
    topics_ = std::move(topics);
    for (size_t round = 0; round < grid_.parts; ++round) {
      pool_.For(grid_.parts, [&](size_t part, int /*worker*/) {
        const Block block = StartBlock(round, part, simd::Random(0));
        for (size_t i = 0; i < block.tokens.size(); ++i) {
          counts_.AddToDocument(block.tokens[i].document, block.topics[i]);
          counts_.AddToTerm({block.tokens[i].term, block.topics[i], 1});
          ++block.totals[block.topics[i]];
        }
      });
      MergeTotals();
      grid_.Release();
    }
  }

  void AddToTerms(std::span<const Cell> changes) override {
    for (const Cell& change : changes) totals_[change.topic] += change.count;
    pool_.For(pool_.size(), [&](size_t slice, int /*worker*/) {
      const size_t first = terms_ * slice / pool_.size();
      const size_t size = terms_ * (slice + 1) / pool_.size() - first;
      const auto is_own = [=](const Cell& change) { return change.row - first < size; };
      for (size_t i = 0; i < changes.size(); ++i) {
        constexpr size_t kAhead = 48;
        if (i + kAhead < changes.size() && is_own(changes[i + kAhead])) {
          counts_.PrefetchTerm(changes[i + kAhead]);
        }
        if (is_own(changes[i])) counts_.AddToTerm(changes[i]);
      }
    });
  }

  void BeginStage() override { counts_.SortRows(pool_); }

  void Sweep(const Priors& priors, simd::Random random) override {
    std::copy(priors.alpha.begin(), priors.alpha.end(), alpha_.begin());
    const Smoothing smoothing{.topics = static_cast<uint32_t>(totals_.size()),
                              .alpha = alpha_.data(),
                              .eta = static_cast<float>(priors.eta),
                              .eta_sum = static_cast<float>(priors.eta * terms_),
                              .totals_lag = grid_.parts > 1};
    for (size_t round = 0; round < grid_.parts; ++round) {
      // A thread keeps its terms, and from round to round passes on only one part of its documents.
      pool_.ForOwnFirst(grid_.parts, [&](size_t term_part, int worker) {
        const size_t part = (term_part + grid_.parts - round) % grid_.parts;
        counts_.Sample(StartBlock(round, part, random), smoothing, scratch_[worker]);
      });
      MergeTotals();
      grid_.Release();
    }
  }

  std::span<const Topic> Topics() override { return topics_; }
  std::vector<int64_t> Totals() override { return totals_; }
  void VisitTerms(const RowVisitor& visit) override { counts_.VisitTerms(visit, {}); }

  CountHistograms Histograms() override {
    const size_t slices = pool_.size();
    std::vector<CountHistograms> parts(slices, CountHistograms(totals_.size()));
    pool_.For(slices, [&](size_t slice, int /*worker*/) {
      CountHistograms part = std::move(parts[slice]);  // In place, it would share a cache line.
      const auto of_document = [&](std::span<const Cell> cells) {
        for (const Cell& cell : cells) part.in_documents[cell.topic].Add(cell.count);
      };
      const auto of_term = [&](std::span<const Cell> cells) {
        for (const Cell& cell : cells) part.in_terms.Add(cell.count);
      };
      const RowSlice rows{slice, slices};
      counts_.VisitDocuments(of_document, rows);
      counts_.VisitTerms(of_term, rows);
      parts[slice] = std::move(part);
    });
    CountHistograms all(totals_.size());
    pool_.ForRanges(totals_.size(), 8, [&](size_t topic) {
      for (const CountHistograms& part : parts)
        all.in_documents[topic].Merge(part.in_documents[topic]);
    });
    for (const CountHistograms& part : parts) all.in_terms.Merge(part.in_terms);
    for (const uint32_t length : grid_.lengths) all.lengths.Add(length);
    return all;
  }

  void AddTermsToSums() override {
    const size_t topics = totals_.size();
    if (sums_.size() == 0) sums_ = simd::AlignedArray<float>(terms_ * topics);
    pool_.ForRanges(terms_, 1024,
                    [&](size_t term) { counts_.AddTermTo(term, &sums_[term * topics]); });
  }
  simd::AlignedArray<float> TakeSums() override { return std::exchange(sums_, {}); }

 private:
  size_t TotalsStride() const { return simd::RoundUp(totals_.size(), 16); }

  Block StartBlock(size_t round, size_t part, simd::Random random) {
    const size_t block = grid_.BlockOf(round, part);
    const size_t start = grid_.starts[block];
    int64_t* totals = &block_totals_[part * TotalsStride()];
    std::ranges::copy(totals_, totals);
    return {.tokens = tokens().subspan(start, grid_.starts[block + 1] - start),
            .topics = topics_.data() + start,
            .totals = totals,
            .random = random.Fork(block)};
  }

  void MergeTotals() {
    const std::vector<int64_t> before = totals_;
    for (size_t part = 0; part < grid_.parts; ++part) {
      const int64_t* after = &block_totals_[part * TotalsStride()];
      for (size_t k = 0; k < totals_.size(); ++k) totals_[k] += after[k] - before[k];
    }
  }

  parallel::ThreadPool& pool_;
  uint32_t terms_;
  Grid grid_;
  Counts counts_;
  std::vector<Topic> topics_;
  std::vector<int64_t> totals_;
  simd::AlignedArray<int64_t> block_totals_;
  simd::AlignedArray<float> alpha_;
  simd::AlignedArray<float> sums_;
  std::vector<typename Counts::Scratch> scratch_;
};

template <class Counts>
std::unique_ptr<Sampler> Make(const Corpus& corpus, const CorpusStats& stats, uint32_t topics,
                              size_t parts, parallel::ThreadPool& pool,
                              const io::Context& resources) {
  constexpr double kBytesPerDocument = 16;
  const double model_bytes = 1.0 * corpus.terms() * topics * sizeof(float);
  const double rest = 1.0 * stats.tokens * sizeof(Topic) + Counts::BytesFor(stats, topics) +
                      kBytesPerDocument * stats.lengths.size() + model_bytes;
  std::optional<std::string> temp_dir;
  if (!resources.HasRoomFor(rest + 1.0 * stats.tokens * sizeof(Token))) {
    resources.RequireRoomFor(
        rest + Grid::ResidentBytes(stats, parts),
        fmt::format("Gibbs sampling of {} tokens in {} topics", stats.tokens, topics));
    temp_dir = resources.temp_dir;
  }
  return std::make_unique<GridSampler<Counts>>(corpus, stats, topics, parts, pool, temp_dir);
}

}  // namespace

// More parts give work to more threads. But a block must be worth waking one for, and the sparse
// kernel loads a term once for each block that it is in.
CpuPlan PlanForCpu(const CorpusStats& stats, uint32_t topics) {
  constexpr uint32_t kMaxDenseTopics = 256;
  const bool sparse = topics > kMaxDenseTopics && SparseCounts::CanHold(stats, topics);
  const uint64_t most_blocks = stats.tokens / (sparse ? 16'384 : 4096);
  const size_t parts = std::bit_floor(static_cast<size_t>(std::sqrt(most_blocks)));
  return {sparse, std::clamp<size_t>(parts, 1, Grid::kMaxParts)};
}

CpuPlan PlanOfCheckpoint(std::span<const TokenOrder> saved, const CorpusStats& stats,
                         uint32_t topics) {
  if (saved.empty()) {  // Version 1 has no order, but always followed this rule.
    const bool sparse = topics > 256 && SparseCounts::CanHold(stats, topics);
    const auto side = static_cast<size_t>(std::sqrt(stats.tokens / (sparse ? 16'384 : 4096)));
    return {sparse, std::clamp<size_t>(std::bit_floor(side), 1, 128)};
  }
  const auto [parts, by_term] = saved.front();
  if (parts < 1 || parts > Grid::kMaxParts ||
      (by_term != 0 && !SparseCounts::CanHold(stats, topics)))
    throw formats::FormatError("damaged: the tokens cannot be in this order");
  return {by_term != 0, parts};
}

std::unique_ptr<Sampler> MakeCpuSampler(const Corpus& corpus, const CorpusStats& stats,
                                        uint32_t topics, CpuPlan plan, parallel::ThreadPool& pool,
                                        const io::Context& resources) {
  constexpr uint32_t kMaxSmall = std::numeric_limits<uint16_t>::max();
  const auto make = plan.sparse                                       ? Make<SparseCounts>
                    : stats.longest > kMaxSmall                       ? Make<LargeCounts>
                    : std::ranges::max(stats.term_totals) > kMaxSmall ? Make<MixedCounts>
                                                                      : Make<SmallCounts>;
  return make(corpus, stats, topics, plan.parts, pool, resources);
}

}  // namespace latent::lda::gibbs
