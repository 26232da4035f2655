// The writer for a decoder's states in the format asked for, with the queues that it needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "formats/bytes.h"
#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/chunk_file.h"
#include "formats/hmm/sequences/sequence.h"
#include "lib/data/spool_queue.h"
#include "lib/hmm/files/sequence_options.h"

namespace latent::hmm {

class StateOutput {
 public:
  enum class Format { kText, kChunks, kBed, kTsv, kJsonl };

  struct Options {
    Format format = Format::kText;
    bool names = false;        // For text. Other formats have them always or never.
    bool confidences = false;  // Whether the decoder gives any.
    size_t chunk_size = formats::kDefaultChunkSize;
    std::string temp_dir;
  };

  StateOutput(formats::ByteSink sink, const formats::Alphabet& states, const Options& options);

  // Has the reader supply the names, tokens and gaps that this format needs.
  void Request(SequenceOptions& reading);

  formats::SequenceWriter& writer() { return *writer_; }

 private:
  void TakeGaps(formats::SequenceBlock& block, uint32_t missing);

  Options options_;
  data::SpoolQueue queue_;  // Tokens for TSV, gaps for BED, and otherwise confidences.
  uint64_t sequences_ = 0;  // How far TakeGaps has come: the sequences begun,
  uint64_t position_ = 0;   // and the symbols of the last one.
  std::unique_ptr<formats::SequenceWriter> writer_;
};

}  // namespace latent::hmm
