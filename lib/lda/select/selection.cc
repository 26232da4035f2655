#include "lib/lda/select/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "formats/remedy.h"
#include "lib/lda/evaluate/coherence.h"
#include "lib/lda/evaluate/perplexity.h"
#include "lib/lda/evaluate/stability.h"
#include "lib/lda/topics.h"
#include "lib/lda/train/trainer.h"
#include "lib/parallel/resources.h"
#include "lib/simd/random.h"

namespace latent::lda {
namespace {

struct Trial {
  double perplexity = 0;
  Coherence coherence;
  std::vector<std::vector<uint32_t>> top_ten;
};

// Each run of kFolds documents gives one to every fold. A hash chooses which, since any fixed
// stride might fit the order of the corpus.
uint32_t FoldOf(uint64_t index) {
  return (index + simd::Random(0).Fork(index / kFolds).Below(kFolds)) % kFolds;
}

Trial Try(const NamedCorpus& all, const TermSequences& sequences, uint32_t topics, uint32_t fold,
          const SelectionOptions& options, data::Context& context) {
  NamedCorpus kept{Corpus(all.corpus.terms(), context.temp_dir), all.words, all.header,
                   all.tokenized};
  Corpus held_out(all.corpus.terms(), context.temp_dir);
  uint64_t index = 0;
  all.corpus.ForEach([&](const Document& document) {
    (FoldOf(index++) == fold ? held_out : kept.corpus).Append(document);
  });

  TrainOptions training = options.training;
  training.topics = topics;
  training.seed += fold;
  const formats::TopicModel model = Training(std::move(kept), training, context).Run();
  return {CompletionPerplexity(model, held_out, Split::kDocument, context.pool()),
          MeasureCoherence(TopTerms(model, options.top), sequences, context.pool()),
          TopTerms(model, 10)};
}

Candidate Summarize(uint32_t topics, std::span<const Trial> trials) {
  Candidate candidate{.topics = topics};
  const auto add = [](std::optional<double>& mean, double part) { mean = mean.value_or(0) + part; };
  const auto count = static_cast<double>(trials.size());
  for (size_t i = 0; i < trials.size(); ++i) {
    const Coherence& coherence = trials[i].coherence;
    candidate.perplexity += trials[i].perplexity / count;
    candidate.diversity += coherence.diversity / count;
    if (coherence.mean) {
      add(candidate.c_v, coherence.mean->c_v / count);
      add(candidate.npmi, coherence.mean->npmi / count);
    }
    for (size_t j = 0; j < i; ++j)
      add(candidate.stability,
          Agreement(trials[i].top_ten, trials[j].top_ten) / (count * (count - 1) / 2));
  }
  return candidate;
}

void RequireFit(const Corpus& corpus) {
  if (corpus.documents() < kFolds) {
    throw formats::JobError(
        fmt::format("holding out a tenth needs {} documents that have words, and there are {}",
                    kFolds, corpus.documents()));
  }
  corpus.ForEach([](const Document& document) {
    for (const TermWeight& entry : document.terms) {
      if (entry.weight == std::floor(entry.weight)) continue;
      throw formats::JobError(
          fmt::format("document {} has the weight {}; perplexity needs whole counts",
                      document.row + 1, entry.weight));
    }
  });
}

// Trials share nothing, so they use threads better than one training does. But each has a copy of
// the corpus, and a model.
size_t TrialsAtOnce(const Corpus& corpus, const SelectionOptions& options, int threads) {
  constexpr double kBytesPerEntry = 64;
  constexpr double kBytesPerCell = 32;
  const double bytes =
      corpus.entries() * kBytesPerEntry + kBytesPerCell * corpus.terms() * options.topics.back();
  const auto fitting = static_cast<size_t>(parallel::AvailableMemory() / 2 / bytes);
  return std::clamp<size_t>(std::min(fitting, options.topics.size() * options.seeds), 1, threads);
}

}  // namespace

std::vector<Candidate> CompareTopicCounts(const NamedCorpus& corpus, const TermSequences& sequences,
                                          const SelectionOptions& options, data::Context& context) {
  RequireFit(corpus.corpus);
  std::vector<Trial> trials(options.topics.size() * options.seeds);
  parallel::ThreadPool& pool = context.pool(TrialsAtOnce(corpus.corpus, options, context.threads));
  std::atomic<uint64_t> done = 0;
  pool.For(trials.size(), [&](size_t turn, int /*worker*/) {
    const size_t i = trials.size() - 1 - turn;  // The longest come first.
    data::Context own(context.threads / pool.size());
    own.temp_dir = context.temp_dir;
    trials[i] =
        Try(corpus, sequences, options.topics[i / options.seeds], i % options.seeds, options, own);
    const uint64_t now = ++done;
    context.observer().Advance({.phase = "comparing",
                                .done = now,
                                .unit = "models",
                                .fraction = 1.0 * now / trials.size()});
  });
  std::vector<Candidate> candidates;
  candidates.reserve(options.topics.size());
  for (size_t i = 0; i < options.topics.size(); ++i)
    candidates.push_back(
        Summarize(options.topics[i], std::span(trials).subspan(i * options.seeds, options.seeds)));
  return candidates;
}

const Candidate& Preferred(std::span<const Candidate> candidates) {
  constexpr double kTolerance = 1.01;
  const double lowest = std::ranges::min(candidates, {}, &Candidate::perplexity).perplexity;
  return *std::ranges::find_if(
      candidates, [&](const Candidate& each) { return each.perplexity <= lowest * kTolerance; });
}

}  // namespace latent::lda
