#include "lib/hmm/files/state_output.h"

#include <utility>

#include "formats/hmm/sequences/bed.h"
#include "formats/hmm/sequences/sequence_json.h"
#include "formats/hmm/sequences/symbol_text.h"
#include "formats/hmm/sequences/token_text.h"

namespace latent::hmm {

StateOutput::StateOutput(formats::ByteSink sink, const formats::Alphabet& states,
                         const Options& options)
    : options_(options), queue_(options.temp_dir) {
  formats::ByteQueue* confidences = options.confidences ? &queue_ : nullptr;
  switch (options.format) {
    case Format::kText:
      writer_ = std::make_unique<formats::SymbolTextWriter>(std::move(sink), states, options.names,
                                                            confidences);
      break;
    case Format::kChunks:
      writer_ = std::make_unique<formats::ChunkFileWriter>(
          std::move(sink), states, formats::ChunkContent::kDecoded, options.chunk_size);
      break;
    case Format::kBed:
      writer_ = std::make_unique<formats::BedWriter>(std::move(sink), states);
      break;
    case Format::kTsv:
      writer_ = std::make_unique<formats::TokenWriter>(std::move(sink), states, queue_);
      break;
    case Format::kJsonl:
      writer_ = std::make_unique<formats::SequenceJsonWriter>(std::move(sink), states, confidences);
  }
}

void StateOutput::Request(SequenceReader::Options& reading) {
  const bool is_tsv = options_.format == Format::kTsv;
  reading.keeps_names = options_.format == Format::kText ? options_.names : !is_tsv;
  if (is_tsv) reading.spellings = [this](std::string_view tokens) { queue_.Push(tokens); };
}

}  // namespace latent::hmm
