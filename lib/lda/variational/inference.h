// The topics of documents that a model was not necessarily trained on.
#pragma once

#include <span>
#include <vector>

#include "formats/lda/topic_model.h"
#include "lib/lda/files/bag_reader.h"
#include "lib/lda/variational/fitter.h"
#include "lib/simd/aligned_array.h"

namespace latent::lda {

class Inferrer {
 public:
  // Copies the counts once, into the kernels' layout.
  Inferrer(const formats::TopicModel& model, int workers);

  // The document's share of each topic, which depends on nothing but its terms. An empty one gets
  // the prior's shares. Workers may call at once; the result lives until that worker's next call.
  std::span<const float> Shares(std::span<const TermWeight> terms, int worker);

  // Gives the result of Shares on any thread, at the cost of allocating.
  std::vector<float> SharesOf(std::span<const TermWeight> terms) const;

  // Replaces `shares` with those of each document, end to end.
  void AllShares(std::span<const Bag> bags, int worker, std::vector<float>& shares);

 private:
  std::span<const float> Fit(std::span<const TermWeight> terms, Fitter& fitter, float* row) const;

  simd::AlignedArray<float> rows_;
  simd::AlignedArray<float> totals_;
  simd::AlignedArray<float> alpha_;
  TopicView view_{};
  std::vector<Fitter> fitters_;
  std::vector<simd::AlignedArray<float>> gammas_;
};

}  // namespace latent::lda
