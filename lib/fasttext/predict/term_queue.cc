#include "lib/fasttext/predict/term_queue.h"

#include <algorithm>

#include "lib/fasttext/predict/word_kernels.h"

namespace latent::fasttext {
namespace {

constexpr size_t kNewTermBytes = 256 << 10;  // They stay in the second-level cache.
constexpr size_t kTermsPerCheckpoint = 16;

}  // namespace

TermQueue::TermQueue(const TermSource& source)
    : source_(source),
      new_terms_(std::clamp<size_t>(kNewTermBytes / TermArray::Bytes(source.dim()), 1, 256),
                 source.dim()),
      magnitudes_(new_terms_.size()),
      subtotal_(simd::RoundUp(source.dim(), simd::kMaxFloatLanes)),
      total_(subtotal_.size()) {}

void TermQueue::Start(MutableRows hidden, HiddenStats* stats) {
  hidden_ = hidden;
  stats_ = stats;
}

Term& TermQueue::AddRows(std::span<const uint32_t> ids) {
  Term& term = new_terms_[ends_.size()];
  term = {.rows = static_cast<uint32_t>(ids.size())};
  ids_.insert(ids_.end(), ids.begin(), ids.end());
  ends_.push_back(ids_.size());
  Add(term);
  return term;
}

void TermQueue::Drain() {
  SumNewTerms();
  const size_t count = queued_.size();
  queued_.resize(count + kTermsPerCheckpoint, &new_terms_[0]);  // For AddTerms to prefetch.
  size_t first = 0;
  for (const size_t end : text_ends_) {
    AddToText(first, end);
    FinishText();
    first = end;
  }
  AddToText(first, count);
  queued_.clear();
  text_ends_.clear();
}

void TermQueue::SumNewTerms() {
  const MutableRows sums{new_terms_[0].sum(), new_terms_.term_bytes() / sizeof(float)};
  source_.SumLists({ids_, ends_}, sums, magnitudes_.data());
  for (size_t i = 0; i < ends_.size(); ++i) new_terms_[i].magnitude = magnitudes_[i];
  ids_.clear();
  ends_.clear();
}

void TermQueue::AddToText(size_t first, size_t end) {
  while (first < end) {
    const size_t count = std::min(kTermsPerCheckpoint - terms_ % kTermsPerCheckpoint, end - first);
    AddTerms(&queued_[first], count, subtotal_);
    RoundingBound bound = bound_;  // A copy can stay in registers.
    for (const Term* term : std::span(queued_).subspan(first, count))
      bound.Add(term->rows, term->magnitude);
    bound_ = bound;
    first += count;
    terms_ += count;
    if (terms_ % kTermsPerCheckpoint == 0) Checkpoint();
  }
}

// The norm of projected sums says nothing of the sum that fastText has reached.
void TermQueue::Checkpoint() {
  const double norm = Carry(subtotal_, total_.data());
  if (!source_.is_projected()) bound_.Checkpoint(norm);
}

void TermQueue::FinishText() {
  Checkpoint();
  *stats_ = bound_.Finish(source_.model_dim(), source_.dim());
  const double share = 1.0 / std::max<uint64_t>(stats_->rows, 1);
  for (size_t j = 0; j < hidden_.dim; ++j) hidden_.data[j] = static_cast<float>(total_[j] * share);
  hidden_.data += hidden_.dim;
  ++stats_;
  std::ranges::fill(total_, 0);
  bound_ = {};
  terms_ = 0;
}

}  // namespace latent::fasttext
