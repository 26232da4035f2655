#include "lib/lda/variational/minibatch_fit.h"

#include <algorithm>
#include <numeric>

#include "lib/lda/prior_evidence.h"

namespace latent::lda {

void MinibatchFit::Start(const Minibatch& batch, const TopicView& view,
                         const TrainOptions& options) {
  batch_ = &batch;
  view_ = view;
  limits_ = {options.iterations, static_cast<float>(options.gamma_threshold)};
  mixes_.Reserve(batch.documents.size() * RowSize(topics()));
  normalisers_.resize(batch.documents.items.size());
  alpha_evidence_.assign(options.learn_alpha ? batch.documents.runs() : 0, UpdateTotals(topics()));
  run_tokens_.Reserve(batch.occurrences.run_starts.size() * RowSize(topics()));
}

void MinibatchFit::FitDocuments(size_t run, Fitter& fitter) {
  const Lists<TermWeight>& documents = batch_->documents;
  for (size_t i = documents.run_starts[run]; i < documents.run_starts[run + 1]; ++i) {
    float* normalisers = &normalisers_[documents.starts[i]];
    for (const DocTermEntry& pairing : fitter.Fit(view_, limits_, documents[i], MixOf(i))) {
      *normalisers++ = pairing.normaliser;
    }
    if (!alpha_evidence_.empty()) WeighAlpha(MixOf(i), alpha_evidence_[run]);
  }
}

void MinibatchFit::WeighAlpha(const float* mix, UpdateTotals& totals) const {
  double length = 0;
  double alpha_sum = 0;
  for (size_t k = 0; k < topics(); ++k) {
    const double tokens = mix[k] - view_.alpha[k];
    totals.due_to_alpha[k] += TokensDueToPrior(tokens, view_.alpha[k]);
    length += tokens;
    alpha_sum += view_.alpha[k];
  }
  totals.exposure += Exposure(length, alpha_sum);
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
  const std::vector mixes = ranks.Join<float>({mixes_.data(), own.size() * RowSize(topics())});
  mixes_.Reserve(mixes.size());
  std::copy(mixes.begin(), mixes.end(), mixes_.begin());
  batch_ = &all;
  run_tokens_.Reserve(all.occurrences.runs() * RowSize(topics()));
}

void MinibatchFit::MStep(size_t run, float step, float* rows, Fitter& fitter,
                         std::span<const uint32_t> row_of_term) {
  const Lists<Occurrence>& words = batch_->occurrences;
  const size_t row_size = RowSize(topics());
  float* tokens = run_tokens_.data() + run * row_size;
  std::fill_n(tokens, row_size, 0.0F);
  for (size_t word = words.run_starts[run], end = words.run_starts[run + 1]; word < end; ++word) {
    if (word + 2 < end) Prefetch(view_.Row(batch_->terms[word + 2]), topics());
    const size_t term = batch_->terms[word];
    const std::span<const Occurrence> occurrences = words[word];
    const std::span<DocTermEntry> pairings = fitter.Pairings(occurrences.size());
    for (size_t i = 0; i < occurrences.size(); ++i) {
      const Occurrence& at = occurrences[i];
      pairings[i] = {view_.Row(term), MixOf(at.document), at.weight, normalisers_[at.entry]};
    }
    const size_t row = row_of_term.empty() ? term : row_of_term[term];
    UpdateWord(view_.scale, pairings, step, rows + row * row_size, tokens,
               fitter.Scratch(topics(), 0));
  }
}

void MinibatchFit::AddTo(UpdateTotals& totals) const {
  totals.documents += batch_->documents.size();
  for (size_t run = 0; run < batch_->occurrences.runs(); ++run) {
    const float* tokens = run_tokens_.data() + run * RowSize(topics());
    for (size_t k = 0; k < topics(); ++k) totals.tokens[k] += tokens[k];
  }
  for (const UpdateTotals& run : alpha_evidence_) {
    for (size_t k = 0; k < topics(); ++k) totals.due_to_alpha[k] += run.due_to_alpha[k];
    totals.exposure += run.exposure;
  }
}

}  // namespace latent::lda
