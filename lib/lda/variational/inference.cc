#include "lib/lda/variational/inference.h"

#include <algorithm>
#include <atomic>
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

std::vector<float> Inferrer::Gamma(const Corpus& corpus, size_t first, size_t count,
                                   data::Context& context) const {
  const size_t topics = view_.scale.topics;
  parallel::RequireMemory(1.0 * count * topics * sizeof(float), "the topics of the documents");
  std::vector<float> rows(count * topics);
  for (size_t row = 0; row < count; ++row) std::copy_n(view_.alpha, topics, &rows[row * topics]);

  const auto [begin, end] = corpus.BlocksOf(first, first + count);
  const size_t blocks = end - begin;
  parallel::ThreadPool& pool = context.pool(blocks > 1 ? context.threads : 1);
  std::vector<Fitter> fitters(pool.size());
  std::atomic<size_t> done = 0;
  pool.For(blocks, [&](size_t index, int worker) {
    simd::AlignedArray<float> gamma(RowSize(topics));
    Corpus::Block block;
    for (const Document& document : corpus.ReadBlock(begin + index, block)) {
      if (document.row < first || document.row >= first + count) continue;
      fitters[worker].Fit(view_, kLimits, document.terms, gamma.data());
      std::copy_n(gamma.data(), topics, &rows[(document.row - first) * topics]);
    }
    const size_t now = done += block.documents.size();
    context.observer().Advance({"fitting", now, "documents", 1.0 * index / blocks});
  });
  return rows;
}

// An M-step on one entry, whose changes to the word go to a spare row, sums just that entry.
std::vector<float> Inferrer::Assign(std::span<const TermWeight> terms) const {
  const size_t topics = view_.scale.topics;
  simd::AlignedArray<float> gamma(RowSize(topics));
  simd::AlignedArray<float> spare(RowSize(topics));
  simd::AlignedArray<float> tokens(RowSize(topics));
  Fitter fitter;
  std::vector<float> assigned;
  for (DocTermEntry entry : fitter.Fit(view_, kLimits, terms, gamma.data())) {
    std::ranges::fill(tokens, 0.0F);
    UpdateWord(view_.scale, {&entry, 1}, 0, spare.data(), tokens.data(), fitter.Scratch(topics, 0));
    assigned.insert(assigned.end(), tokens.data(), tokens.data() + topics);
  }
  return assigned;
}

}  // namespace latent::lda
