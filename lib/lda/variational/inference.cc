#include "lib/lda/variational/inference.h"

#include <algorithm>
#include <vector>

#include "lib/lda/topics.h"
#include "lib/parallel/resources.h"

namespace latent::lda {

Inferrer::Inferrer(const formats::TopicModel& model)
    : totals_(RowSize(model.topics)), alpha_(RowSize(model.topics)) {
  const size_t row_size = RowSize(model.topics);
  parallel::RequireMemory(1.0 * model.terms * row_size * sizeof(float), "a copy of the model");
  rows_ = simd::AlignedArray<float>(model.terms * row_size);
  for (size_t term = 0; term < model.terms; ++term) {
    std::copy_n(model.CountsOf(term).data(), model.topics, &rows_[term * row_size]);
  }
  std::fill(totals_.begin(), totals_.end(), 1.0F);
  const std::vector<double> sizes = TopicSizes(model);
  for (size_t k = 0; k < model.topics; ++k) totals_[k] = sizes[k] + model.eta * model.terms;
  std::copy(model.alpha.begin(), model.alpha.end(), alpha_.begin());
  view_ = {{model.topics, 1, static_cast<float>(model.eta), totals_.data()},
           rows_.data(),
           alpha_.data()};
}

}  // namespace latent::lda
