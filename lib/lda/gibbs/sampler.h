// Collapsed Gibbs sampling (Griffiths and Steyvers, 2004), as the trainer sees it on any device.
//
// Every token has a topic. A sweep takes each token out of the counts, draws its topic k anew with
// the weight
//
//     (its document's tokens in k + alpha[k]) * (its term's tokens in k + eta)
//     ------------------------------------------------------------------------
//                        all tokens in k + terms * eta
//
// and puts it back.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "formats/lda/lda_checkpoint.h"
#include "lib/lda/gibbs/histogram.h"
#include "lib/lda/gibbs/token.h"
#include "lib/simd/aligned_array.h"
#include "lib/simd/random.h"

namespace latent::lda::gibbs {

using Topic = uint16_t;
using TokenOrder = formats::LdaCheckpoint::TokenOrder;

struct Priors {
  std::vector<float> alpha;  // A value for each topic.
  double eta = 0;
};

// So many tokens of one term or document in one topic; or a change in that number.
struct Cell {
  uint32_t row;
  uint32_t topic;
  int32_t count;

  auto operator<=>(const Cell&) const = default;
};

// A visitor is called with the cells of one row that are not zero.
using RowVisitor = std::function<void(std::span<const Cell>)>;

// One of `count` even parts of a table's rows.
struct RowSlice {
  size_t index = 0;
  size_t count = 1;

  std::pair<size_t, size_t> Of(size_t rows) const {
    return {rows * index / count, rows * (index + 1) / count};
  }
};

// The sweeps from one checkpoint, or one look at the priors, to the next.
inline constexpr uint32_t kSweepsPerStage = 10;

class Sampler {
 public:
  virtual ~Sampler() = default;

  // The sampler chooses the order of the tokens, and the numbers of the documents. The first call
  // may use the pool.
  virtual std::span<const Token> tokens() const = 0;
  virtual TokenOrder order() const { return {}; }
  // Frees the memory that reading the tokens has taken, if they lie in a file.
  virtual void ReleaseTokens() const {}

  // Gives each token its first topic. Call this once, before all that follows.
  virtual void Start(std::vector<Topic> topics) = 0;

  // Adds tokens that are sampled elsewhere, or not at all, to the counts of the terms.
  // No count may fall below zero on the way, and no term may exceed the total it was made for.
  virtual void AddToTerms(std::span<const Cell> changes) = 0;

  // Forgets all history, so that the next sweeps depend on nothing but the topics and counts.
  virtual void BeginStage() {}

  virtual void Sweep(const Priors& priors, simd::Random random) = 0;

  // The topics are valid until the next sweep.
  virtual std::span<const Topic> Topics() = 0;
  virtual std::vector<int64_t> Totals() = 0;
  virtual CountHistograms Histograms() = 0;
  virtual void VisitTerms(const RowVisitor& visit) = 0;

  // The sums of the terms' counts have a row for each term. Taking them starts them afresh.
  virtual void AddTermsToSums() = 0;
  virtual simd::AlignedArray<float> TakeSums() = 0;
};

// Visits a table that has a count for every topic, in rows `stride` apart. Rows are in order,
// unless `places` says where each is.
template <class Count>
void VisitDenseRows(std::span<const Count> table, size_t stride, uint32_t topics,
                    const RowVisitor& visit, RowSlice rows = {},
                    std::span<const uint32_t> places = {}) {
  std::vector<Cell> cells(topics);
  const auto [first, end] = rows.Of(table.size() / stride);
  for (uint32_t row = first; row < end; ++row) {
    const Count* counts = &table[(places.empty() ? row : places[row]) * stride];
    size_t size = 0;
    for (uint32_t topic = 0; topic < topics; ++topic) {
      cells[size] = {row, topic, counts[topic]};
      size += cells[size].count != 0 ? 1 : 0;
    }
    visit({cells.data(), size});
  }
}

}  // namespace latent::lda::gibbs
