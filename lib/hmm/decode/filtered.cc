// Filtering: one forward pass, which answers each batch as it arrives.
#include <algorithm>
#include <vector>

#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/decode/label_picker.h"
#include "lib/hmm/decode/path_writer.h"
#include "lib/hmm/decode/plan.h"
#include "lib/hmm/forward_backward/propagator.h"

namespace latent::hmm {

void DecodeFiltered(const Model& model, BatchSource& source, formats::SequenceWriter& writer,
                    const DecodeOptions& options, data::Context& context) {
  const size_t capacity = PlanFiltered(model, context);
  const ProbTables& tables = model.prob_tables();
  Propagator propagator(tables);
  LabelPicker picker(model, options);
  PathWriter paths(model, source, writer, options, context);
  Weights weights;
  std::vector<double> probabilities;
  uint64_t length = 0;
  uint64_t answered = 0;

  for (SequenceBatch batch; source.Next(batch, capacity);) {
    batch.ForEachPiece([&](const formats::Piece& piece, Frames frames) {
      if (piece.begins) {
        paths.Begin(piece.name);
        weights = tables.start;
        length = 0;
      }
      if (!paths.is_rejected()) {
        probabilities.clear();
        const size_t possible = propagator.Filter(frames, weights, probabilities);
        picker.Pick(probabilities);
        paths.Write(picker.best, picker.confidences);
        if (possible < frames.size())
          paths.Reject({batch.input, piece.name, length + possible}, frames.subspan(possible));
      }
      length += frames.size();
      if (piece.ends) paths.End(length, {.likelihood = length > 0 ? Sum(weights).Log() : 0});
    });
    options.flush();
    answered += batch.frames().size();
    context.observer().Advance({"decoding", answered, UnitOf(batch.width), batch.fraction});
  }
  paths.Report();
}

}  // namespace latent::hmm
