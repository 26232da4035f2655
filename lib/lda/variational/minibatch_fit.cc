#include "lib/lda/variational/minibatch_fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace latent::lda {

void MinibatchFit::Start(const Minibatch& batch, const TopicView& view, const TrainingJob& job) {
  const TrainOptions& options = job.options;
  token_weight_ = job.token_weight;
  batch_ = &batch;
  view_ = view;
  limits_ = {options.iterations, static_cast<float>(options.gamma_threshold)};
  gammas_.Reserve(batch.documents.size() * RowSize(topics()));
  normalisers_.resize(batch.documents.items.size());
  run_outcomes_.assign(options.learn_alpha ? batch.documents.runs() : 0,
                       std::vector<double>(topics() + 1));
}

void MinibatchFit::EStep(size_t run, Fitter& fitter) {
  const Lists<TermWeight>& documents = batch_->documents;
  for (size_t i = documents.run_starts[run]; i < documents.run_starts[run + 1]; ++i) {
    float* normalisers = &normalisers_[documents.starts[i]];
    const auto entries = fitter.Fit(view_, limits_, documents[i], GammaOf(i));
    for (const DocTermEntry& entry : entries) *normalisers++ = entry.normaliser;
    if (!run_outcomes_.empty()) SamplePairs(entries, batch_->random.Fork(i), run, fitter);
  }
}

// Draws pairs of different tokens, which together count for the document's length. Counting it by
// its distinct terms would bias alpha.
void MinibatchFit::SamplePairs(std::span<const DocTermEntry> entries, simd::Random random,
                               size_t run, Fitter& fitter) {
  constexpr double kMaxPairs = 8;
  double length = 0;
  for (const DocTermEntry& entry : entries) length += entry.weight;
  const auto token_of = [&](size_t i) { return std::min(entries[i].weight, 1.0F); };
  if (length <= token_of(0)) return;
  const auto draw = [&](size_t taken, float taken_weight) {
    double left = (length - taken_weight) * random.Uniform();
    size_t i = 0;
    while (i + 1 < entries.size() &&
           (left -= entries[i].weight - (i == taken ? taken_weight : 0)) >= 0)
      ++i;
    return i;
  };
  float* fresh = fitter.Scratch(topics(), 0);
  std::fill_n(fresh, topics(), 0.0F);
  std::vector<double>& outcomes = run_outcomes_[run];
  const int pairs = static_cast<int>(std::min(std::ceil(length / token_weight_), kMaxPairs));
  double copied = 0;
  for (int pair = 0; pair < pairs; ++pair) {
    const size_t first = draw(0, 0);
    const size_t second = draw(first, token_of(first));
    copied +=
        WeighPair(view_.scale, view_.alpha, token_weight_, entries[first], entries[second], fresh);
  }
  for (size_t k = 0; k < topics(); ++k) outcomes[k] += length / pairs * fresh[k];
  outcomes.back() += length / pairs * copied;
}

void MinibatchFit::Gather(parallel::Ranks& ranks, WordIndexer& indexer, Minibatch& all) {
  const Lists<TermWeight>& own = batch_->documents;
  std::vector<size_t> lengths(own.size());
  for (size_t i = 0; i < own.size(); ++i) lengths[i] = own[i].size();
  lengths = ranks.Join<size_t>(lengths);
  all.documents.starts.resize(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), all.documents.starts.begin() + 1);
  all.documents.items = ranks.Join<TermWeight>(own.items);
  indexer.Index(all);

  normalisers_ = ranks.Join<float>(normalisers_);
  const std::vector gammas = ranks.Join<float>({gammas_.data(), own.size() * RowSize(topics())});
  gammas_.Reserve(gammas.size());
  std::copy(gammas.begin(), gammas.end(), gammas_.begin());
  batch_ = &all;
}

void MinibatchFit::StartMStep() {
  run_tokens_.Reserve(batch_->occurrences.runs() * RowSize(topics()));
}

void MinibatchFit::MStep(size_t run, float step, float* rows, Fitter& fitter,
                         std::span<const uint32_t> row_of_term) {
  const Lists<Occurrence>& words = batch_->occurrences;
  const size_t row_size = RowSize(topics());
  float* tokens = run_tokens_.data() + run * row_size;
  std::fill_n(tokens, row_size, 0.0F);
  float* spare = fitter.Spare(topics());
  for (size_t word = words.run_starts[run], end = words.run_starts[run + 1]; word < end; ++word) {
    if (word + 2 < end) view_.Prefetch(batch_->terms[word + 2]);
    const size_t term = batch_->terms[word];
    const float* counts = view_.Row(term, spare);
    const std::span<const Occurrence> occurrences = words[word];
    const std::span<DocTermEntry> entries = fitter.Entries(occurrences.size());
    for (size_t i = 0; i < occurrences.size(); ++i) {
      const Occurrence& at = occurrences[i];
      entries[i] = {counts, GammaOf(at.document), at.weight, normalisers_[at.entry]};
    }
    const size_t row = row_of_term.empty() ? term : row_of_term[term];
    UpdateWord(view_.scale, entries, step, rows + row * row_size, tokens,
               fitter.Scratch(topics(), 0));
  }
}

void MinibatchFit::AddTo(SufficientStats& stats) const {
  stats.documents += batch_->documents.size();
  for (size_t run = 0; run < batch_->occurrences.runs(); ++run) {
    const float* tokens = run_tokens_.data() + run * RowSize(topics());
    for (size_t k = 0; k < topics(); ++k) stats.tokens[k] += tokens[k];
  }
  for (const std::vector<double>& outcomes : run_outcomes_) {
    for (size_t k = 0; k < outcomes.size(); ++k) stats.pair_outcomes[k] += outcomes[k];
  }
}

}  // namespace latent::lda
