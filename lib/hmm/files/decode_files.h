// Decodes files of sequences, and writes their states in the format asked for.
#pragma once

#include <string>
#include <vector>

#include "lib/data/file_format.h"
#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/files/input/sequence_options.h"
#include "lib/io/output.h"

namespace latent::hmm {

struct DecodeJob {
  // The probabilities of all states, given the whole sequence or only the frames up to each.
  enum class Probabilities { kNone, kSmoothed, kFiltered };

  std::vector<std::string> inputs;
  SequenceOptions reading;
  DecodeOptions decoding;
  bool posterior = false;
  Probabilities probabilities = Probabilities::kNone;  // For kCsv and kTsv.
  // Or kBinary for chunks, kBed, kCsv, kTsv or kJson.
  data::FileFormat format = data::FileFormat::kText;
  bool names = false;  // For text. Other formats have them always or never.
  std::string prefix;  // Of the columns that a table gains.
};

void DecodeFiles(const Model& model, DecodeJob job, io::Output& out, data::Context& context);

// A model that has a state for each column of the input, which holds its likelihoods.
struct StickyModel {
  double stay = 0;  // The other states share the rest.
  bool are_logs = false;
  std::vector<double> priors;
};

void DecodeFiles(const StickyModel& sticky, DecodeJob job, io::Output& out, data::Context& context);

}  // namespace latent::hmm
