#include "lib/hmm/files/decode_files.h"

#include <algorithm>
#include <span>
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
      writer_ = std::make_unique<formats::BedWriter>(std::move(sink), states, queue_);
      break;
    case Format::kTsv:
      writer_ = std::make_unique<formats::TokenWriter>(std::move(sink), states, queue_);
      break;
    case Format::kJsonl:
      writer_ = std::make_unique<formats::SequenceJsonWriter>(std::move(sink), states, confidences);
  }
}

void StateOutput::Request(SequenceOptions& reading) {
  const bool is_tsv = options_.format == Format::kTsv;
  reading.keeps_names = options_.format == Format::kText ? options_.names : !is_tsv;
  if (is_tsv) reading.spellings = [this](std::string_view tokens) { queue_.Push(tokens); };
  if (options_.format != Format::kBed) return;
  reading.take_gaps = [this](formats::SequenceBlock& block, uint32_t missing) {
    TakeGaps(block, missing);
  };
}

// Queues the runs of N, and leaves missing symbols in their place.
void StateOutput::TakeGaps(formats::SequenceBlock& block, uint32_t missing) {
  const auto is_n = [n = missing + 2](uint32_t value) { return value == n; };
  uint32_t has_n = 0;  // This loop is vectorised, and most blocks need no other.
  for (const uint32_t value : block.values) has_n |= is_n(value) ? 1 : 0;

  auto first = block.values.begin();
  for (const formats::Piece& piece : block.pieces) {
    if (piece.begins) {
      ++sequences_;
      position_ = 0;
    }
    const auto last = first + piece.size;
    for (auto start = first; has_n != 0 && (start = std::find_if(start, last, is_n)) != last;) {
      const auto end = std::find_if_not(start, last, is_n);
      const formats::Gap gap{sequences_, position_ + (start - first), position_ + (end - first)};
      queue_.Push(formats::AsBytes(std::span(&gap, 1)));
      std::fill(std::exchange(start, end), end, missing);
    }
    position_ += piece.size;
    first = last;
  }
}

}  // namespace latent::hmm
