// Streams records through a classifier, and writes the answers in the same order.
#pragma once

#include "lib/data/context.h"
#include "lib/data/record_outputs.h"
#include "lib/fasttext/files/answer_writer.h"

namespace latent::fasttext {

struct PredictOptions {
  data::RecordInputs inputs;
  // With a selection, the stream is a filter. For plain text, probabilities are printed if the
  // query needs them.
  Stage stage;
  bool exact = false;
  AnswerOptions answers;
};

// The caller commits the outputs. The rejects get skipped records too.
void PredictStream(PredictOptions options, data::RecordOutputs& outputs, data::Context& context);

}  // namespace latent::fasttext
