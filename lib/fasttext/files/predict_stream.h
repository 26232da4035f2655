// Streams records through a classifier, and writes the answers in the same order.
#pragma once

#include <functional>

#include "lib/data/context.h"
#include "lib/fasttext/cleaning.h"
#include "lib/fasttext/files/answer_writer.h"
#include "lib/fasttext/predict/classifier.h"
#include "lib/fasttext/predict/selection.h"
#include "lib/io/output.h"
#include "lib/io/output_set.h"

namespace latent::fasttext {

struct PredictOptions {
  data::RecordInputs inputs;
  Cleaning cleaning;
  Query query;  // For plain text, probabilities are printed if the query needs them.
  bool exact = false;
  const Selection* selection = nullptr;  // With one, the stream is a filter.
  AnswerOptions answers;
};

// The caller commits the outputs.
struct Destinations {
  io::Output* kept = nullptr;
  io::Output* rejects = nullptr;  // What the selection does not keep, and skipped records.
  // Called once, when the input has settled the format. In place of `kept`, a filter may return a
  // file for each label, and a last one for the records without text.
  std::function<io::OutputSet*(data::FileFormat)> settle = [](data::FileFormat) { return nullptr; };
};

void PredictStream(const Classifier& classifier, const PredictOptions& options,
                   const Destinations& destinations, data::Context& context);

}  // namespace latent::fasttext
