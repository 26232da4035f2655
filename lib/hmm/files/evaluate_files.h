// Scores a model, or a segmentation, against gold labels.
#pragma once

#include <string>
#include <vector>

#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/evaluate/agreement.h"
#include "lib/hmm/files/input/sequence_options.h"

namespace latent::hmm {

struct EvaluationJob {
  std::vector<std::string> inputs;  // With the gold labels.
  SequenceOptions reading;
  bool matches = false;  // See Agreement::Report.

  std::string gold_field;  // Of a table. Without it, the inputs are tagged text.
  bool posterior = false;

  // For BED, the label of what lies between segments. Without it, only gold segments are scored.
  std::string background;
};

// Both throw a DataError if there is no gold label, or none that is predicted under its own name.
AgreementReport EvaluateModel(const Model& model, const EvaluationJob& job, data::Context& context);
// The prediction and the inputs are BED.
AgreementReport EvaluateSegments(const std::string& predicted, const EvaluationJob& job,
                                 data::Context& context);

// A table for people, or a line of JSON, with at most so many confusions.
std::string FormatAgreement(const AgreementReport& report, size_t confusions, bool is_json);

}  // namespace latent::hmm
