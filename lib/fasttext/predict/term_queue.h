// Adds terms to the sums of texts. The work is put off until a batch of it has gathered, so that
// rows and terms can be prefetched one after another.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/fasttext/encoder.h"
#include "lib/fasttext/predict/margin.h"
#include "lib/fasttext/predict/term.h"
#include "lib/fasttext/predict/term_source.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {

// A text's sum depends only on its own terms and their order.
class TermQueue {
 public:
  explicit TermQueue(const TermSource& source);

  // The texts that follow get their means in `hidden` and their stats in `stats`, in turn.
  void Start(MutableRows hidden, HiddenStats* stats);

  // Adds a term that stays valid until Drain.
  void Add(const Term& term) { queued_.push_back(&term); }

  // Adds a new term, the sum of these rows. Drain fills in the sum and its magnitude, and leaves
  // the term as it is until the next call of this. The queue must not be full.
  Term& AddRows(std::span<const uint32_t> ids);
  bool full() const { return ends_.size() == new_terms_.size() || ids_.size() >= kMaxRows; }

  void EndText() { text_ends_.push_back(queued_.size()); }

  void Drain();

 private:
  static constexpr size_t kMaxRows = 8 << 10;  // Quantized rows are decoded all at once.

  void SumNewTerms();
  void AddToText(size_t first, size_t end);
  void Checkpoint();
  void FinishText();

  const TermSource& source_;
  std::vector<const Term*> queued_;
  std::vector<size_t> text_ends_;  // In `queued_`.

  TermArray new_terms_;
  std::vector<uint32_t> ids_;   // The rows of the new terms,
  std::vector<uint32_t> ends_;  // and where those of each end.
  std::vector<float> magnitudes_;

  // These belong to the text that is being added up.
  simd::AlignedArray<float> subtotal_;  // Since the last checkpoint.
  std::vector<double> total_;
  RoundingBound bound_;
  size_t terms_ = 0;
  MutableRows hidden_;
  HiddenStats* stats_ = nullptr;
};

}  // namespace latent::fasttext
