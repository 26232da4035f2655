#include "lib/lda/gibbs/gpu/gpu_sampler.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "lib/parallel/resources.h"

namespace latent::lda::gibbs {
namespace {

template <class T>
class DeviceArray {
 public:
  DeviceArray(Device& device, size_t size)
      : device_(device), size_(size), memory_(device.Allocate(size * sizeof(T))) {}
  DeviceArray(Device& device, const std::vector<T>& values) : DeviceArray(device, values.size()) {
    Upload(values);
  }

  size_t size() const { return size_; }
  T* data() const { return static_cast<T*>(memory_.get()); }

  void Upload(const std::vector<T>& values) {
    device_.Copy(values.data(), size_ * sizeof(T), data());
  }
  std::vector<T> Download() const {
    std::vector<T> values(size_);
    device_.Copy(data(), size_ * sizeof(T), values.data());
    return values;
  }

 private:
  Device& device_;
  size_t size_;
  std::shared_ptr<void> memory_;
};

std::vector<Token> ListTokens(const Corpus& corpus, const CorpusStats& stats) {
  std::vector<Token> tokens;
  tokens.reserve(stats.tokens);
  uint32_t number = 0;
  corpus.ForEach([&](const Document& document) {
    for (const auto [term, weight] : document.terms) {
      tokens.insert(tokens.end(), static_cast<size_t>(weight), {number, term});
    }
    ++number;
  });
  return tokens;
}

std::vector<GpuToken> OrderTokens(std::span<const Token> tokens, const CorpusStats& stats,
                                  bool by_term) {
  std::vector<uint32_t> next(stats.own_tokens.size());
  std::exclusive_scan(stats.own_tokens.begin(), stats.own_tokens.end(), next.begin(), 0U);
  std::vector<GpuToken> ordered(tokens.size());
  for (uint32_t place = 0; place < tokens.size(); ++place) {
    const auto [document, term] = tokens[place];
    ordered[by_term ? next[term]++ : place] = {term, document, place};
  }
  return ordered;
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
  const double bytes = tokens * (sizeof(GpuToken) + sizeof(Topic)) + terms +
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
  parallel::RequireMemory(bytes + tokens * sizeof(Token) + terms, job);
}

class GpuSampler : public Sampler {
 public:
  GpuSampler(const Corpus& corpus, const CorpusStats& stats, uint32_t topics, GpuPlan plan,
             std::unique_ptr<Device> device)
      : device_(std::move(device)),
        warps_per_block_(WarpsPerBlock(topics, *device_)),
        dense_(plan.dense),
        topics_(topics),
        stride_(GpuStride(topics)),
        terms_(corpus.terms()),
        tokens_(ListTokens(corpus, stats)),
        documents_(ListDocuments(stats, topics, plan)),
        warp_starts_(*device_, SplitAmongWarps(stats.tokens, documents_, plan)),
        device_tokens_(*device_, OrderTokens(tokens_, stats, plan.order_by_term)),
        device_documents_(*device_, documents_),
        assignments_(*device_, tokens_.size()),
        document_counts_(*device_, CountRows(stats, topics, plan) * stride_),
        term_counts_(*device_, terms_ * stride_),
        totals_(*device_, stride_),
        alpha_(*device_, stride_) {}

  std::span<const Token> tokens() const override { return tokens_; }

  void Start(std::vector<Topic> topics) override {
    std::vector<int32_t> in_documents(document_counts_.size());
    std::vector<int32_t> in_terms(term_counts_.size());
    std::vector<int64_t> totals(stride_);
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const uint32_t row = documents_[tokens_[i].document].row;
      if (row != GpuDocument::kNoRow) ++in_documents[row * stride_ + topics[i]];
      ++in_terms[tokens_[i].term * stride_ + topics[i]];
      ++totals[topics[i]];
    }
    assignments_.Upload(topics);
    document_counts_.Upload(in_documents);
    term_counts_.Upload(in_terms);
    totals_.Upload(totals);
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
    device_->Sweep({.dense = dense_,
                    .topics = topics_,
                    .warps = static_cast<uint32_t>(warp_starts_.size() - 1),
                    .warp_starts = warp_starts_.data(),
                    .tokens = device_tokens_.data(),
                    .documents = device_documents_.data(),
                    .assignments = assignments_.data(),
                    .document_counts = document_counts_.data(),
                    .term_counts = term_counts_.data(),
                    .totals = totals_.data(),
                    .alpha = alpha_.data(),
                    .eta = static_cast<float>(priors.eta),
                    .eta_sum = static_cast<float>(priors.eta * terms_),
                    .random = random},
                   warps_per_block_);
  }

  std::span<const Topic> Topics() override { return downloaded_topics_ = assignments_.Download(); }

  std::vector<int64_t> Totals() override {
    UploadEdits();
    std::vector<int64_t> totals = totals_.Download();
    totals.resize(topics_);
    return totals;
  }

  void VisitDocuments(const RowVisitor& visit) override {
    const std::span<const Topic> topics = Topics();
    const std::vector<int32_t> rows = document_counts_.Download();
    std::vector<int32_t> counts(topics_);
    std::vector<Cell> cells;
    for (uint32_t number = 0; number < documents_.size(); ++number) {
      const auto take = [&](uint32_t topic) {
        if (counts[topic] != 0) cells.push_back({number, topic, std::exchange(counts[topic], 0)});
      };
      cells.clear();
      const auto [first, length, row] = documents_[number];
      if (row == GpuDocument::kNoRow) {
        for (const Topic topic : topics.subspan(first, length)) ++counts[topic];
        for (const Topic topic : topics.subspan(first, length)) take(topic);
      } else {
        std::copy_n(&rows[row * stride_], topics_, counts.begin());
        for (uint32_t topic = 0; topic < topics_; ++topic) take(topic);
      }
      visit(cells);
    }
  }

  void VisitTerms(const RowVisitor& visit) override {
    UploadEdits();
    VisitDenseRows<int32_t>(term_counts_.Download(), stride_, topics_, visit);
  }

 private:
  void UploadEdits() {
    if (edited_totals_.empty()) return;
    term_counts_.Upload(std::exchange(edited_terms_, {}));
    totals_.Upload(std::exchange(edited_totals_, {}));
  }

  std::unique_ptr<Device> device_;
  uint32_t warps_per_block_;
  bool dense_;
  uint32_t topics_;
  size_t stride_;
  uint32_t terms_;
  std::vector<Token> tokens_;
  std::vector<GpuDocument> documents_;
  std::vector<Topic> downloaded_topics_;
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
};

}  // namespace

GpuPlan PlanForGpu(uint32_t topics, GpuSplit split) {
  const bool dense = topics <= kMaxDenseGpuTopics;
  return {.dense = dense, .order_by_term = !dense && split == GpuSplit::kTokens, .split = split};
}

std::unique_ptr<Sampler> MakeGpuSampler(const Corpus& corpus, const CorpusStats& stats,
                                        uint32_t topics, GpuPlan plan,
                                        std::unique_ptr<Device> device) {
  RequireRoom(stats, topics, plan, *device);
  return std::make_unique<GpuSampler>(corpus, stats, topics, plan, std::move(device));
}

}  // namespace latent::lda::gibbs
