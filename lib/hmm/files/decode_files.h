// Decodes files of sequences, and writes their states in the format asked for.
#pragma once

#include <string>
#include <vector>

#include "lib/data/file_format.h"
#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/files/sequence_options.h"
#include "lib/io/output.h"

namespace latent::hmm {

struct DecodeJob {
  std::vector<std::string> inputs;
  SequenceOptions reading;
  DecodeOptions decoding;
  bool posterior = false;
  data::FileFormat format = data::FileFormat::kText;  // Or kBinary for chunks, kBed, kTsv or kJson.
  bool names = false;  // For text. Other formats have them always or never.
};

void DecodeFiles(const Model& model, DecodeJob job, io::Output& out, data::Context& context);

}  // namespace latent::hmm
