// All that a GPU does between sweeps, so that the host never walks its tokens or its tables. A
// pass is a thread for each index below its size, in any order. kernel.h describes `Warp`.
#pragma once

#include <cstdint>

#include "lib/lda/gibbs/gpu/sweep.h"
#include "lib/lda/gibbs/token.h"

namespace latent::lda::gibbs {

// Histograms side by side: one for each topic of the documents, and then one for the terms.
struct GpuHistograms {
  static constexpr int32_t kBins = 256;

  // A count that has no bin.
  struct Large {
    uint32_t histogram;
    int32_t count;
  };

  template <class Warp>
  LATENT_ON_DEVICE void Add(uint32_t histogram, int32_t count) const {
    if (count <= 0) return;
    if (count < kBins) {
      Warp::Add(bins + size_t{histogram} * kBins + count, int64_t{1});
    } else {
      large[Warp::Add(large_size, int64_t{1})] = {histogram, count};
    }
  }

  int64_t* bins;
  Large* large;
  int64_t* large_size;
};

struct Pass {
  enum class Kind {
    kOrderTokens,     // For each token.
    kCountTokens,     // For each token, into tables of zeros.
    kTallyTokens,     // For each token; those of documents with rows are left to the next.
    kTallyDocuments,  // For each cell of their rows.
    kTallyTerms,      // For each cell.
    kAddTermsToSums,  // For each cell of the sums, which have no padding.
  };

  Kind kind;
  uint64_t size;
  SweepArguments state;

  const Token* unordered;  // In order of documents.
  int64_t* next_of_term;   // Null to keep that order.
  GpuToken* ordered;
  GpuHistograms histograms;
  float* sums;
};

template <class Warp>
LATENT_ON_DEVICE void OrderToken(const Pass& pass, uint64_t place) {
  const GpuToken token{pass.unordered[place].term, pass.unordered[place].document,
                       static_cast<uint32_t>(place)};
  if (pass.next_of_term != nullptr) place = Warp::Add(pass.next_of_term + token.term, int64_t{1});
  pass.ordered[place] = token;
}

template <class Warp>
LATENT_ON_DEVICE void CountToken(const SweepArguments& state, GpuToken token) {
  const uint32_t topic = state.assignments[token.place];
  const GpuDocument document = state.documents[token.document];
  if (document.row != GpuDocument::kNoRow) Warp::Add(state.DocumentRow(document) + topic, 1);
  Warp::Add(state.TermRow(token.term) + topic, 1);
  Warp::Add(state.totals + topic, int64_t{1});
}

// A document's first token of each topic speaks for them all.
template <class Warp>
LATENT_ON_DEVICE void TallyToken(const Pass& pass, GpuToken token) {
  const GpuDocument document = pass.state.documents[token.document];
  if (document.row != GpuDocument::kNoRow) return;
  const uint16_t topic = pass.state.assignments[token.place];
  int32_t count = 0;
  for (uint32_t place = document.first; place - document.first < document.length; ++place) {
    if (pass.state.assignments[place] != topic) continue;
    if (place < token.place) return;
    ++count;
  }
  pass.histograms.Add<Warp>(topic, count);
}

template <class Warp>
LATENT_ON_DEVICE void RunPass(const Pass& pass, uint64_t index) {
  const SweepArguments& state = pass.state;
  switch (pass.kind) {
    case Pass::Kind::kOrderTokens:
      return OrderToken<Warp>(pass, index);
    case Pass::Kind::kCountTokens:
      return CountToken<Warp>(state, state.tokens[index]);
    case Pass::Kind::kTallyTokens:
      return TallyToken<Warp>(pass, state.tokens[index]);
    case Pass::Kind::kTallyDocuments:
      return pass.histograms.Add<Warp>(index % GpuStride(state.topics),
                                       state.document_counts[index]);
    case Pass::Kind::kTallyTerms:
      return pass.histograms.Add<Warp>(state.topics, state.term_counts[index]);
    case Pass::Kind::kAddTermsToSums:
      const int32_t count = state.TermRow(index / state.topics)[index % state.topics];
      pass.sums[index] += static_cast<float>(count);
  }
}

}  // namespace latent::lda::gibbs
