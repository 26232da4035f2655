// The writer for a decoder's states in the format asked for, with the queues that it needs.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "formats/bytes.h"
#include "formats/hmm/alphabet.h"
#include "formats/hmm/sequences/chunk_file.h"
#include "formats/hmm/sequences/sequence.h"
#include "lib/data/spool_queue.h"
#include "lib/hmm/files/sequence_reader.h"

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

  // Has the reader supply the names and tokens that this format shows.
  void Request(SequenceReader::Options& reading);

  formats::SequenceWriter& writer() { return *writer_; }

 private:
  Options options_;
  data::SpoolQueue
      queue_;  // Tokens for TSV, which writes confidences at once; otherwise confidences.
  std::unique_ptr<formats::SequenceWriter> writer_;
};

}  // namespace latent::hmm
