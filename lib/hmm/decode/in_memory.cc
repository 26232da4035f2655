#include "lib/hmm/decode/in_memory.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>

#include "lib/hmm/forward_backward/forward_backward.h"
#include "lib/hmm/forward_backward/likelihood.h"
#include "lib/parallel/resources.h"

namespace latent::hmm {

double LogLikelihood(const ProbTables& tables, const MemorySource::Sequences& sequences,
                     data::Context& context) {
  constexpr size_t kFramesPerReport = 1 << 16;
  constexpr size_t kSequencesPerTask = 16;
  std::vector<double> sums(simd::DivideUp(sequences.size(), kSequencesPerTask));
  std::atomic<uint64_t> done = 0;
  context.pool(sums.size() > 1 ? context.threads : 1).For(sums.size(), [&](size_t task, int) {
    Likelihood likelihood(tables);
    const size_t end = std::min(sequences.size(), (task + 1) * kSequencesPerTask);
    for (size_t i = task * kSequencesPerTask; i < end; ++i) {
      for (Frames rest = sequences[i]; !rest.empty();) {
        const size_t size = std::min(rest.size(), kFramesPerReport);
        likelihood.Extend(rest.first(size));
        rest = rest.subspan(size);
        context.observer().Advance({"scoring", done += size, "steps"});
      }
      sums[task] += likelihood.Finish();
    }
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

double Smooth(const ProbTables& tables, const MemorySource::Sequences& sequences,
              std::vector<double>& probabilities, data::Context& context) {
  MemorySource source(sequences);
  SequenceStore store(/*memory_limit=*/256 << 20, context.temp_dir);
  for (SequenceBatch batch; source.Next(batch, /*capacity=*/64 << 10);) {
    batch.ForEachPiece(
        [&](const formats::Piece& piece, Frames frames) { store.Add(batch.input, piece, frames); });
  }
  const size_t cells = store.frames() * tables.states;
  parallel::RequireMemory(1.0 * cells * sizeof(double), "the probabilities of all states");
  probabilities.clear();
  probabilities.reserve(cells);

  ForwardBackward forward_backward(tables, ForwardBackward::Goal::kProbabilities, context.pool(),
                                   context.temp_dir);
  double log_likelihood = 0;
  const auto show_progress = [&] {
    const uint64_t done = probabilities.size() / tables.states;
    context.observer().Advance({"decoding", done, "steps", 1.0 * done / store.frames()});
  };
  const auto consume = [&](const Block& block) {
    for (size_t i = 0; block.begins && i < block.lengths.size(); ++i) {
      log_likelihood += block.probabilities[i].Log();
      if (block.probabilities[i] != 0) continue;
      const size_t sequence = block.first_sequence + i;
      source.Reject(store.Place(sequence, forward_backward.FindObstacle(store, sequence)),
                    /*is_bad_symbol=*/false);
    }
    const std::vector<double>& more = block.posteriors.probabilities;
    probabilities.insert(probabilities.end(), more.begin(), more.end());
    show_progress();
  };
  forward_backward.Run(store, consume, show_progress);
  return log_likelihood;
}

}  // namespace latent::hmm
