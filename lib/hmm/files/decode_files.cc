#include "lib/hmm/files/decode_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "formats/hmm/sequences/bed.h"
#include "formats/hmm/sequences/list_writer.h"
#include "formats/hmm/sequences/token_text.h"
#include "lib/data/spool_queue.h"
#include "lib/hmm/files/sequence_reader.h"
#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

using data::FileFormat;

// Queues the runs of N for a BedWriter, and leaves missing symbols in their place.
struct GapTaker {
  void operator()(formats::SequenceBlock& block, uint32_t missing) {
    const auto is_n = [n = missing + 2](uint32_t value) { return value == n; };
    uint32_t has_n = 0;  // This loop is vectorised, and most blocks need no other.
    for (const uint32_t value : block.values) has_n |= is_n(value) ? 1 : 0;

    auto first = block.values.begin();
    for (const formats::Piece& piece : block.pieces) {
      if (piece.begins) {
        ++sequences;
        position = 0;
      }
      const auto last = first + piece.size;
      for (auto start = first; has_n != 0 && (start = std::find_if(start, last, is_n)) != last;) {
        const auto end = std::find_if_not(start, last, is_n);
        const formats::Gap gap{sequences, position + (start - first), position + (end - first)};
        queue.Push(formats::AsBytes(std::span(&gap, 1)));
        std::fill(std::exchange(start, end), end, missing);
      }
      position += piece.size;
      first = last;
    }
  }

  data::SpoolQueue& queue;
  uint64_t sequences = 0;  // Those that have begun,
  uint64_t position = 0;   // and the symbols of the last one.
};

// Also has the reader supply what the format needs. `queue` holds the tokens for TSV, the gaps for
// BED, and otherwise any confidences.
std::unique_ptr<formats::SequenceWriter> MakeWriter(const formats::ByteSink& sink,
                                                    const formats::Alphabet& states, DecodeJob& job,
                                                    data::SpoolQueue& queue) {
  using Style = formats::ListWriter::Style;
  switch (job.format) {
    case FileFormat::kBinary:
      job.reading.shortens_names = true;
      return std::make_unique<formats::ChunkFileWriter>(
          sink, states, formats::ChunkContent::kDecoded, job.decoding.chunk_size);
    case FileFormat::kBed:
      job.reading.take_gaps = GapTaker{queue};
      return std::make_unique<formats::BedWriter>(sink, states, queue);
    case FileFormat::kTsv:
      job.reading.keeps_names = false;
      job.reading.spellings = [&queue](std::string_view tokens) { queue.Push(tokens); };
      return std::make_unique<formats::TokenWriter>(sink, states, queue);
    default:
      const Style style = job.format == FileFormat::kJson ? Style::kJson
                          : job.names                     ? Style::kNamedText
                                                          : Style::kText;
      job.reading.keeps_names = style != Style::kText;
      return std::make_unique<formats::ListWriter>(sink, states, style,
                                                   job.posterior ? &queue : nullptr);
  }
}

}  // namespace

void DecodeFiles(const Model& model, DecodeJob job, io::Output& out, data::Context& context) {
  data::SpoolQueue queue(context.temp_dir);
  const auto writer = MakeWriter(out.sink(), model.parameters().states, job, queue);
  SequenceReader reader(job.inputs, SymbolCoder::Fixed(model.parameters().symbols), job.reading,
                        context);
  job.decoding.flush = [&] { out.Flush(); };
  (job.posterior ? DecodePosteriors : DecodePaths)(model, reader, *writer, job.decoding, context);
  reader.Conclude();
  writer->Finish();

  if (!context.owns_process || !context.memory.max_bytes) return;
  // The plan rests on estimates, so the peak may pass the limit.
  const size_t peak = parallel::MeasureResidentBytes().peak;
  context.observer().Note(
      fmt::format("took {} MB{}", (peak >> 20) + 1,
                  peak > *context.memory.max_bytes ? ", more than --max-memory" : ""));
}

}  // namespace latent::hmm
