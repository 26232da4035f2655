#include "lib/fasttext/word_cache.h"

#include <algorithm>
#include <array>

#include <iterator>
#include <numeric>

namespace latent::fasttext {
namespace {

constexpr size_t kBatchBytes = 16 << 20;  // New sums that stay in the last-level cache.
constexpr size_t kMostWords = 1 << 19;    // Bounds the table when sums are small.
constexpr size_t kMostTextBytes = 16 << 20;

}  // namespace

static_assert(sizeof(Tally) == Tally::kFloats * sizeof(float));

void Tally::Count(std::span<const uint32_t> ids) {
  rows += static_cast<float>(ids.size());
  for (const uint32_t id : ids) {
    const uint32_t hash = id * 0x9E3779B1;
    const auto sign = static_cast<int>(hash >> 14 & 2) - 1;
    sketch[(hash >> 16) * std::size(sketch) >> 16] += static_cast<float>(sign);
  }
}

float Tally::SquaredRepeats() const {
  return std::max(rows, std::inner_product(std::begin(sketch), std::end(sketch), sketch, 0.0F));
}

WordCache::WordCache(const Features& features, const InputRows& input, size_t bytes)
    : features_(features),
      input_(input),
      width_(simd::RoundUp(input.dim() + Tally::kFloats, simd::kMaxFloatLanes)),
      capacity_(std::clamp<size_t>(bytes / (width_ * sizeof(float)), 1, kMostWords)),
      batch_(std::clamp<size_t>(kBatchBytes / (width_ * sizeof(float)), 1,
                                std::min<size_t>(capacity_, 16384))),
      sums_(capacity_ * width_),
      ripe_at_(batch_),
      new_rows_([this](std::span<const uint32_t> ids) {
        const auto slot = static_cast<uint32_t>(words_.size() - 1);
        Tally::After(&sums_[slot * width_], input_.dim()).Count(ids);
        for (const uint32_t id : ids) uses_.push_back({id, slot});
      }) {}

uint32_t WordCache::Add(const Token& token) {
  const uint32_t slot = words_.Add(token);
  const Features::Entry entry = features_.Find(token);
  std::fill_n(&sums_[slot * width_], width_, 0.0F);
  if (!entry.is_label) features_.AddWord(token.text, entry, new_rows_);
  new_rows_.Flush();
  return slot;
}

void WordCache::Settle() {
  constexpr size_t kSortAboveBytes = 32 << 20;
  if (input_.rows() * input_.dim() * sizeof(float) > kSortAboveBytes) SortUses();
  input_.Scatter(uses_, {sums_.data(), width_});
  uses_.clear();
  for (; settled_ < words_.size(); ++settled_) {
    float* sum = &sums_[settled_ * width_];
    Tally::After(sum, input_.dim()).magnitude = LargestMagnitude({sum, input_.dim()});
  }
  ripe_at_ = settled_ + batch_;
}

void WordCache::MakeRoom() {
  if (ripe_at_ <= capacity_ && words_.text_bytes() <= kMostTextBytes) return;
  words_.Clear();
  settled_ = 0;
  ripe_at_ = batch_;
}

// Reading a large matrix from front to back, and each row once, is twice as fast as jumping about.
// Each word then gets its rows in rising order, whatever its neighbours are.
void WordCache::SortUses() {
  constexpr size_t kDigitBits = 11;
  sorted_uses_.resize(uses_.size());
  for (size_t shift = 0; (input_.rows() - 1) >> shift != 0; shift += kDigitBits) {
    std::array<uint32_t, 1 << kDigitBits> starts{};
    const auto digit = [&](const RowUse& use) { return (use.row >> shift) % starts.size(); };
    for (const RowUse& use : uses_) ++starts[digit(use)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const RowUse& use : uses_) sorted_uses_[starts[digit(use)]++] = use;
    uses_.swap(sorted_uses_);
  }
}

}  // namespace latent::fasttext
