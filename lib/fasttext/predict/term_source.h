// What the fast path sums: a model's rows or their projection, and the cache of words' sums.
#pragma once

#include <optional>

#include "lib/fasttext/input_rows.h"
#include "lib/fasttext/predict/projection.h"
#include "lib/fasttext/predict/word_cache.h"

namespace latent::fasttext {

// Threads share one source, which fills its tables as they use it.
class TermSource {
 public:
  // `input` outlives this.
  TermSource(const InputRows& input, const OutputRows& output, size_t cache_bytes)
      : input_(input),
        projection_(Projection::Pays(input, output.size())
                        ? std::make_optional<Projection>(input, output)
                        : std::nullopt),
        cache_(dim(), cache_bytes) {}

  // Whether the sums are of scores, and not of rows.
  bool is_projected() const { return projection_.has_value(); }
  size_t dim() const { return projection_ ? projection_->dim() : input_.dim(); }
  size_t model_dim() const { return input_.dim(); }

  // See SumRowLists.
  void SumLists(const RowLists& lists, MutableRows sums, float* magnitudes) const {
    projection_ ? projection_->SumLists(lists, sums, magnitudes)
                : input_.SumLists(lists, sums, magnitudes);
  }

  WordCache& cache() const { return cache_; }

 private:
  const InputRows& input_;
  std::optional<Projection> projection_;
  mutable WordCache cache_;
};

}  // namespace latent::fasttext
