#include "lib/fasttext/files/predict_stream.h"

#include <fmt/format.h>

#include <chrono>

namespace latent::fasttext {

void PredictStream(PredictOptions options, data::RecordOutputs& outputs, data::Context& context) {
  const auto start = std::chrono::steady_clock::now();
  Stage& stage = options.stage;
  const AnswerWriter writer(stage, options.inputs, options.answers);
  stage.query.needs_probabilities = writer.needs_probabilities() || !stage.floors.empty();
  if (stage.selection) {
    stage.selection->Check(stage.query, stage.classifier->sums_to_one(),
                           "to filter by one label's own score, name that label with --labels");
    // A split that holds nothing else back has a file for these records too.
    stage.keeps_unlabelled =
        stage.selection->keeps_everything() && !outputs.kept && !outputs.rejects;
  }
  Labelling labelling({.stages = {&stage, 1},
                       .inputs = options.inputs,
                       .block_bytes = BlockBytes(*stage.classifier, context.pool().size()),
                       .exact = options.exact || !stage.floors.empty()},
                      writer, context);
  LabelledStream stream{{options.inputs, context, labelling.request()}, outputs};
  labelling.Run(stream);
  if (!stage.selection) context.totals.rejected.reset();

  const uint64_t all = stream.errors.good() + stream.errors.count();
  const uint64_t kept = stream.tally[{Tally::Count::kKept}];
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  context.observer().Note(fmt::format(
      "{0} {1}{2}, {3} close calls scored exactly; {4:.3f} s, {5:.0f} {1}/s, {6:.1f} MB/s of text",
      all, options.inputs.fields.empty() ? "lines" : "records",
      stage.selection ? fmt::format(", {} kept, {} rejected", kept, all - kept) : "",
      labelling.rescored(), seconds, all / seconds,
      stream.tally[{Tally::Count::kTextBytes}] / 1e6 / seconds));
}

}  // namespace latent::fasttext
