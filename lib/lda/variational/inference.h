// The topics of documents that a model was not necessarily trained on.
#pragma once

#include <span>
#include <vector>

#include "formats/lda/topic_model.h"
#include "lib/data/context.h"
#include "lib/lda/variational/fitter.h"
#include "lib/simd/aligned_array.h"

namespace latent::lda {

class Inferrer {
 public:
  // Copies the counts once, into the kernels' layout.
  explicit Inferrer(const formats::TopicModel& model);

  // The document's share of each topic, which depends on nothing but its terms. An empty one gets
  // the prior's shares. Each thread passes its own fitter, which holds the result.
  std::span<const float> Infer(std::span<const TermWeight> terms, Fitter& fitter) const {
    return fitter.FitTheta(view_, kLimits, terms);
  }

  // Alpha plus the tokens in each topic, for `count` rows of the corpus from `first` on.
  std::vector<float> Gamma(const Corpus& corpus, size_t first, size_t count,
                           data::Context& context) const;

  // The tokens of the document that each topic is expected to have, term after term.
  std::vector<float> Assign(std::span<const TermWeight> terms) const;

 private:
  static constexpr FitLimits kLimits = {.sweeps = 50, .threshold = 0.001F};

  simd::AlignedArray<float> rows_;
  simd::AlignedArray<float> totals_;
  simd::AlignedArray<float> alpha_;
  TopicView view_{};
};

}  // namespace latent::lda
