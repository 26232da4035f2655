#include "lib/lda/gibbs/gpu/gpu_sampler.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "lib/lda/gibbs/gpu/device_array.h"
#include "lib/parallel/resources.h"

namespace latent::lda::gibbs {
namespace {

// Lists the tokens in the order of the documents. Threads call `take` with a run of them, and the
// place of its first.
void ListTokens(const Corpus& corpus, std::span<const GpuDocument> documents,
                parallel::ThreadPool& pool,
                const std::function<void(size_t, std::span<const Token>)>& take) {
  constexpr size_t kTokensAtOnce = 64 << 10;
  const size_t slices = std::min<size_t>(4 * pool.size(), corpus.blocks());
  pool.For(slices, [&](size_t slice, int /*worker*/) {
    const size_t end = corpus.blocks() * (slice + 1) / slices;
    Corpus::Block block;
    std::vector<Token> run(kTokensAtOnce);
    size_t size = 0;
    for (size_t i = corpus.blocks() * slice / slices; i < end; ++i) {
      auto index = static_cast<uint32_t>(i * Corpus::kBlockDocuments);
      for (const Document& document : corpus.ReadBlock(i, block)) {
        run.resize(std::max(run.size(), size + documents[index].length));
        Token* next = run.data() + size;
        for (const auto [term, weight] : document.terms) {
          *next++ = {index, term};
          if (weight > 1)
            next = std::fill_n(next, static_cast<size_t>(weight) - 1, Token(next[-1]));
        }
        size += documents[index++].length;
      }
      if (size < kTokensAtOnce && i + 1 < end) continue;
      const GpuDocument& last = documents[index - 1];
      take(last.first + last.length - size, {run.data(), size});
      size = 0;
    }
  });
}

bool HasRow(uint32_t length, uint32_t topics, GpuPlan plan) {
  return plan.dense || length > topics;
}

std::vector<GpuDocument> ListDocuments(const CorpusStats& stats, uint32_t topics, GpuPlan plan) {
  std::vector<GpuDocument> documents;
  uint32_t first = 0;
  uint32_t rows = 0;
  for (const uint32_t length : stats.lengths) {
    documents.push_back(
        {first, length, HasRow(length, topics, plan) ? rows++ : GpuDocument::kNoRow});
    first += length;
  }
  return documents;
}

size_t CountRows(const CorpusStats& stats, uint32_t topics, GpuPlan plan) {
  return std::count_if(stats.lengths.begin(), stats.lengths.end(),
                       [&](uint32_t length) { return HasRow(length, topics, plan); });
}

std::vector<uint32_t> SplitAmongWarps(uint64_t tokens, std::span<const GpuDocument> documents,
                                      GpuPlan plan) {
  const uint64_t warps = std::max<uint64_t>(tokens / plan.tokens_per_warp, 1);
  std::vector<uint32_t> starts(warps + 1, tokens);
  for (uint64_t warp = 0; warp < warps && tokens > 0; ++warp) {
    starts[warp] = plan.split == GpuSplit::kTokens
                       ? tokens * warp / warps
                       : documents[documents.size() * warp / warps].first;
  }
  return starts;
}

uint32_t WarpsPerBlock(uint32_t topics, const Device& device) {
  const auto bytes = [&](uint32_t warps) { return SharedMemory::Bytes(topics, warps); };
  for (uint32_t warps = kMaxWarpsPerBlock; warps > 0; --warps) {
    if (bytes(warps) <= device.MaxSharedBytes()) return warps;
  }
  throw formats::JobError(
      fmt::format("{} topics need {} kB of shared memory, and {} has {} kB", topics,
                  bytes(1) / 1000, device.name(), device.MaxSharedBytes() / 1000),
      "use fewer, or --device cpu");
}

void RequireRoom(const CorpusStats& stats, uint32_t topics, GpuPlan plan, const Device& device) {
  const auto tokens = static_cast<double>(stats.tokens);
  const double row = sizeof(int32_t) * static_cast<double>(GpuStride(topics));
  const double terms = row * static_cast<double>(stats.term_totals.size());
  // The tokens in their first order give way to the sums.
  const double bytes = tokens * (sizeof(GpuToken) + sizeof(Topic)) + terms +
                       std::max(tokens * sizeof(Token), terms) +
                       row * static_cast<double>(CountRows(stats, topics, plan)) +
                       sizeof(GpuDocument) * static_cast<double>(stats.lengths.size());
  const std::string job =
      fmt::format("Gibbs sampling of {} tokens in {} topics", stats.tokens, topics);
  const auto free_bytes = static_cast<double>(device.FreeBytes());
  if (bytes > free_bytes) {
    throw std::runtime_error(fmt::format("{} needs {:.3g} GB on {}, which has {:.3g} GB free", job,
                                         bytes / 1e9, device.name(), free_bytes / 1e9));
  }
  if (stats.tokens > UINT32_MAX) {
    throw std::runtime_error(fmt::format("{}: a GPU takes at most {} tokens", job, UINT32_MAX));
  }
  parallel::RequireMemory(tokens * (sizeof(Token) + sizeof(Topic)) + 2 * terms, job);
}

class GpuSampler : public Sampler {
 public:
  GpuSampler(const Corpus& corpus, const CorpusStats& stats, uint32_t topics, GpuPlan plan,
             std::unique_ptr<Device> device, parallel::ThreadPool& pool)
      : corpus_(corpus),
        pool_(pool),
        device_(std::move(device)),
        warps_per_block_(WarpsPerBlock(topics, *device_)),
        dense_(plan.dense),
        topics_(topics),
        stride_(GpuStride(topics)),
        terms_(corpus.terms()),
        documents_(ListDocuments(stats, topics, plan)),
        warp_starts_(*device_, SplitAmongWarps(stats.tokens, documents_, plan)),
        device_tokens_(*device_, stats.tokens),
        device_documents_(*device_, documents_),
        assignments_(*device_, stats.tokens),
        document_counts_(*device_, CountRows(stats, topics, plan) * stride_),
        term_counts_(*device_, terms_ * stride_),
        totals_(*device_, stride_),
        alpha_(*device_, stride_),
        bins_(*device_, (topics + 1) * GpuHistograms::kBins),
        large_(*device_,
               std::accumulate(stats.term_totals.begin(), stats.term_totals.end(), stats.tokens) /
                   GpuHistograms::kBins) {
    for (const uint32_t length : stats.lengths) lengths_.Add(length);
    OrderTokens(stats, plan.order_by_term);
  }

  // A run on one card from a random start never asks for them.
  std::span<const Token> tokens() const override {
    if (tokens_.size() == assignments_.size()) return tokens_;
    tokens_ = simd::AlignedArray<Token>(assignments_.size());
    ListTokens(corpus_, documents_, pool_, [this](size_t first, std::span<const Token> run) {
      std::ranges::copy(run, &tokens_[first]);
    });
    return tokens_;
  }

  void Start(std::vector<Topic> topics) override {
    assignments_.Upload(host_topics_ = std::move(topics));
    document_counts_.Zero();
    term_counts_.Zero();
    totals_.Zero();
    device_->Run({.kind = Pass::Kind::kCountTokens, .size = assignments_.size(), .state = State()});
  }

  // The table stays here until it is next needed, since changes come in many calls.
  void AddToTerms(std::span<const Cell> changes) override {
    if (edited_totals_.empty()) {
      edited_terms_ = term_counts_.Download();
      edited_totals_ = totals_.Download();
    }
    for (const Cell& change : changes) {
      edited_terms_[change.row * stride_ + change.topic] += change.count;
      edited_totals_[change.topic] += change.count;
    }
  }

  void Sweep(const Priors& priors, simd::Random random) override {
    UploadEdits();
    std::vector<float> alpha = priors.alpha;
    alpha.resize(stride_);
    alpha_.Upload(alpha);
    SweepArguments sweep = State();
    sweep.eta = static_cast<float>(priors.eta);
    sweep.eta_sum = static_cast<float>(priors.eta * terms_);
    sweep.random = random;
    device_->Sweep(sweep, warps_per_block_);
  }

  std::span<const Topic> Topics() override {
    assignments_.DownloadTo(host_topics_);
    return host_topics_;
  }

  std::vector<int64_t> Totals() override {
    UploadEdits();
    std::vector<int64_t> totals = totals_.Download();
    totals.resize(topics_);
    return totals;
  }

  // No count of zero has a bin, so the first bin holds the number of large counts.
  CountHistograms Histograms() override {
    UploadEdits();
    bins_.Zero();
    for (const auto& [kind, size] : {std::pair(Pass::Kind::kTallyTokens, assignments_.size()),
                                     {Pass::Kind::kTallyDocuments, document_counts_.size()},
                                     {Pass::Kind::kTallyTerms, term_counts_.size()}}) {
      device_->Run({.kind = kind,
                    .size = size,
                    .state = State(),
                    .histograms = {bins_.data(), large_.data(), bins_.data()}});
    }
    CountHistograms all(topics_);
    all.lengths = lengths_;
    const auto histogram = [&](size_t index) -> Histogram& {
      return index < topics_ ? all.in_documents[index] : all.in_terms;
    };
    const std::vector<int64_t> bins = bins_.Download();
    for (size_t i = 1; i < bins.size(); ++i) {
      if (bins[i] > 0) histogram(i / GpuHistograms::kBins).Add(i % GpuHistograms::kBins, bins[i]);
    }
    std::vector<GpuHistograms::Large> large(bins[0]);
    large_.DownloadTo(large);
    for (const auto [index, count] : large) histogram(index).Add(count);
    return all;
  }

  void AddTermsToSums() override {
    UploadEdits();
    if (!sums_) sums_.emplace(*device_, size_t{terms_} * topics_).Zero();
    device_->Run({.kind = Pass::Kind::kAddTermsToSums,
                  .size = sums_->size(),
                  .state = State(),
                  .sums = sums_->data()});
  }

  simd::AlignedArray<float> TakeSums() override {
    simd::AlignedArray<float> sums(sums_.value().size());
    sums_.value().DownloadTo(sums);
    sums_.reset();
    return sums;
  }

  void VisitTerms(const RowVisitor& visit) override {
    UploadEdits();
    VisitDenseRows<int32_t>(term_counts_.Download(), stride_, topics_, visit);
  }

 private:
  SweepArguments State() const {
    return {.dense = dense_,
            .topics = topics_,
            .warps = static_cast<uint32_t>(warp_starts_.size() - 1),
            .warp_starts = warp_starts_.data(),
            .tokens = device_tokens_.data(),
            .documents = device_documents_.data(),
            .assignments = assignments_.data(),
            .document_counts = document_counts_.data(),
            .term_counts = term_counts_.data(),
            .totals = totals_.data(),
            .alpha = alpha_.data()};
  }

  void OrderTokens(const CorpusStats& stats, bool by_term) {
    std::vector<int64_t> firsts(terms_);
    std::exclusive_scan(stats.own_tokens.begin(), stats.own_tokens.end(), firsts.begin(),
                        int64_t{0});
    const DeviceArray<int64_t> next_of_term(*device_, firsts);
    DeviceArray<Token> unordered(*device_, stats.tokens);
    ListTokens(corpus_, documents_, pool_,
               [&](size_t first, std::span<const Token> run) { unordered.Upload(run, first); });
    device_->Run({.kind = Pass::Kind::kOrderTokens,
                  .size = assignments_.size(),
                  .unordered = unordered.data(),
                  .next_of_term = by_term ? next_of_term.data() : nullptr,
                  .ordered = device_tokens_.data()});
  }

  void UploadEdits() {
    if (edited_totals_.empty()) return;
    term_counts_.Upload(std::exchange(edited_terms_, {}));
    totals_.Upload(std::exchange(edited_totals_, {}));
  }

  const Corpus& corpus_;
  parallel::ThreadPool& pool_;
  std::unique_ptr<Device> device_;
  uint32_t warps_per_block_;
  bool dense_;
  uint32_t topics_;
  size_t stride_;
  uint32_t terms_;
  std::vector<GpuDocument> documents_;
  mutable simd::AlignedArray<Token> tokens_;
  std::vector<Topic> host_topics_;
  Histogram lengths_;
  std::vector<int32_t> edited_terms_;
  std::vector<int64_t> edited_totals_;

  DeviceArray<uint32_t> warp_starts_;
  DeviceArray<GpuToken> device_tokens_;
  DeviceArray<GpuDocument> device_documents_;
  DeviceArray<Topic> assignments_;
  DeviceArray<int32_t> document_counts_;
  DeviceArray<int32_t> term_counts_;
  DeviceArray<int64_t> totals_;
  DeviceArray<float> alpha_;
  DeviceArray<int64_t> bins_;
  DeviceArray<GpuHistograms::Large> large_;
  std::optional<DeviceArray<float>> sums_;
};

}  // namespace

GpuPlan PlanForGpu(uint32_t topics, GpuSplit split) {
  const bool dense = topics <= kMaxDenseGpuTopics;
  return {.dense = dense, .order_by_term = !dense && split == GpuSplit::kTokens, .split = split};
}

std::unique_ptr<Sampler> MakeGpuSampler(const Corpus& corpus, const CorpusStats& stats,
                                        uint32_t topics, GpuPlan plan,
                                        std::unique_ptr<Device> device,
                                        parallel::ThreadPool& pool) {
  RequireRoom(stats, topics, plan, *device);
  return std::make_unique<GpuSampler>(corpus, stats, topics, plan, std::move(device), pool);
}

}  // namespace latent::lda::gibbs
