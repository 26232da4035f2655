#include "lib/hmm/files/decode_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "formats/hmm/sequences/bed.h"
#include "formats/hmm/sequences/list_writer.h"
#include "formats/hmm/sequences/row_writer.h"
#include "formats/hmm/sequences/token_text.h"
#include "formats/text.h"
#include "lib/data/spool_queue.h"
#include "lib/hmm/files/sequence_reader.h"
#include "lib/hmm/files/series/series_reader.h"
#include "lib/parallel/resources.h"

namespace latent::hmm {
namespace {

using data::FileFormat;
using Probabilities = DecodeJob::Probabilities;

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

bool WritesRows(const DecodeJob& job, bool reads_series) {
  return job.format == FileFormat::kCsv ||
         (job.format == FileFormat::kTsv &&
          (reads_series || job.probabilities != Probabilities::kNone));
}

formats::RowWriter::Options RowOptions(const DecodeJob& job,
                                       const std::vector<std::string>& labels) {
  formats::RowWriter::Options options{.separator = job.format == FileFormat::kTsv ? '\t' : ',',
                                      .added = {job.prefix + "state"}};
  if (job.probabilities != Probabilities::kNone) {
    for (const std::string& label : labels)
      options.added.push_back(fmt::format("{}p_{}", job.prefix, label));
  } else if (job.posterior) {
    options.added.push_back(job.prefix + "confidence");
  }
  return options;
}

// For the formats that need nothing from the reader. `queue` holds any confidences.
std::unique_ptr<formats::SequenceWriter> MakeListWriter(const formats::ByteSink& sink,
                                                        const formats::Alphabet& labels,
                                                        const DecodeJob& job,
                                                        data::SpoolQueue& queue) {
  using Style = formats::ListWriter::Style;
  if (job.format == FileFormat::kBinary) {
    return std::make_unique<formats::ChunkFileWriter>(sink, labels, formats::ChunkContent::kDecoded,
                                                      job.decoding.chunk_size);
  }
  const Style style = job.format == FileFormat::kJson ? Style::kJson
                      : job.names                     ? Style::kNamedText
                                                      : Style::kText;
  return std::make_unique<formats::ListWriter>(sink, labels, style,
                                               job.posterior ? &queue : nullptr);
}

// Also has the reader supply what the format needs: the tokens for a table, or the gaps for BED.
std::unique_ptr<formats::SequenceWriter> MakeSymbolWriter(const formats::ByteSink& sink,
                                                          const formats::Alphabet& labels,
                                                          DecodeJob& job, data::SpoolQueue& queue) {
  if (job.format == FileFormat::kBed) {
    job.reading.take_gaps = GapTaker{queue};
    return std::make_unique<formats::BedWriter>(
        sink, labels, queue, std::max<uint64_t>(job.reading.series.bin_width.value_or(1), 1));
  }
  if (job.format != FileFormat::kCsv && job.format != FileFormat::kTsv) {
    job.reading.shortens_names = job.format == FileFormat::kBinary;
    job.reading.keeps_names = job.format != FileFormat::kText || job.names;
    return MakeListWriter(sink, labels, job, queue);
  }
  job.reading.spellings = [&queue](std::string_view tokens) { queue.Push(tokens); };
  job.reading.keeps_names = WritesRows(job, /*reads_series=*/false);
  if (!job.reading.keeps_names) return std::make_unique<formats::TokenWriter>(sink, labels, queue);
  formats::RowWriter::Options options = RowOptions(job, labels.Names());
  options.has_tokens = true;
  return std::make_unique<formats::RowWriter>(sink, labels, queue, std::move(options));
}

// Has the request carry what the format needs: the cells for a table, or the intervals for BED.
SeriesRequest Carrying(SeriesRequest request, const DecodeJob& job,
                       const std::vector<std::string>& labels, data::SpoolQueue& queue) {
  request.carried = [&queue](std::string_view bytes) { queue.Push(bytes); };
  if (job.format == FileFormat::kBed) request.carry = SeriesRequest::Carry::kInterval;
  if (!WritesRows(job, /*reads_series=*/true)) return request;
  formats::RowWriter::Options rows = RowOptions(job, labels);
  request.carry = SeriesRequest::Carry::kCells;
  request.separator = rows.separator;
  request.added = std::move(rows.added);
  return request;
}

std::unique_ptr<formats::SequenceWriter> MakeSeriesWriter(const formats::ByteSink& sink,
                                                          const formats::Alphabet& labels,
                                                          const DecodeJob& job,
                                                          const SeriesReader& reader,
                                                          data::SpoolQueue& queue) {
  if (job.format == FileFormat::kBed) {
    auto writer = std::make_unique<formats::BedWriter>(sink, labels, queue);
    writer->TakeIntervals();
    return writer;
  }
  if (!WritesRows(job, /*reads_series=*/true)) return MakeListWriter(sink, labels, job, queue);
  formats::RowWriter::Options options = RowOptions(job, labels.Names());
  options.separator = reader.separator();
  options.header = reader.header();
  return std::make_unique<formats::RowWriter>(sink, labels, queue, std::move(options));
}

std::vector<std::string> StateNames(std::vector<std::string> columns) {
  for (std::string& name : columns) std::ranges::replace_if(name, formats::IsWhitespace, '_');
  return columns;
}

formats::HmmParameters ModelOf(const StickyModel& sticky, formats::Density density) {
  const size_t states = density.columns.size();
  if (states < 2)
    throw formats::OptionError("likelihoods need a column for each state, and so at least two");
  if (!sticky.priors.empty() && sticky.priors.size() != states)
    throw formats::OptionError(
        fmt::format("there are {} priors for {} states", sticky.priors.size(), states));
  formats::HmmParameters model{.states = density.columns,
                               .start = std::vector(states, 1.0 / states)};
  if (!density.columns.is_numbers()) model.labels = StateNames(density.columns.Names());
  for (State state = 0; state < states; ++state) {
    std::vector<double> moves(states, (1 - sticky.stay) / (states - 1));
    moves[state] = sticky.stay;
    model.transition.emplace_back(moves);
  }
  density.priors = sticky.priors;
  model.density = std::move(density);
  return model;
}

void Decode(const Model& model, BatchSource& source, formats::SequenceWriter& writer,
            DecodeJob& job, io::Output& out, data::Context& context) {
  DecodeOptions& options = job.decoding;
  options.flush = [&] { out.Flush(); };
  options.uses_labels = true;
  options.all_probabilities = job.probabilities != Probabilities::kNone;
  options.best_path = options.all_probabilities && !job.posterior;
  const auto decode = job.probabilities == Probabilities::kFiltered ? DecodeFiltered
                      : job.posterior || options.all_probabilities  ? DecodePosteriors
                                                                    : DecodePaths;
  decode(model, source, writer, options, context);
  source.Conclude();
  writer.Finish();
  context.totals.written = context.totals.good;

  if (!context.owns_process || !context.memory.max_bytes) return;
  // The plan rests on estimates, so the peak may pass the limit.
  const size_t peak = parallel::PeakResidentBytes();
  context.observer().Note(
      fmt::format("took {} MB{}", (peak >> 20) + 1,
                  peak > *context.memory.max_bytes ? ", more than --max-memory" : ""));
}

}  // namespace

void DecodeFiles(const Model& model, DecodeJob job, io::Output& out, data::Context& context) {
  data::SpoolQueue queue(context.temp_dir);
  const formats::HmmParameters& parameters = model.parameters();
  // A table with a symbol in each row has other columns to carry.
  if (job.reading.tokens && !job.reading.field.empty() && WritesRows(job, /*reads_series=*/false))
    job.reading.series.columns = {job.reading.field};
  if (ReadsSeries(parameters, job.reading)) {
    SeriesReader reader(
        job.inputs, job.reading,
        Carrying(RequestFor(parameters, job.reading), job, model.labels().Names(), queue), context);
    Decode(model, reader, *MakeSeriesWriter(out.sink(), model.labels(), job, reader, queue), job,
           out, context);
  } else {
    const auto writer = MakeSymbolWriter(out.sink(), model.labels(), job, queue);
    SequenceReader reader(job.inputs, SymbolCoder::Fixed(parameters.symbols), job.reading, context);
    Decode(model, reader, *writer, job, out, context);
  }
}

void DecodeFiles(const StickyModel& sticky, DecodeJob job, io::Output& out,
                 data::Context& context) {
  using Type = formats::Density::Type;
  const Type type = sticky.are_logs ? Type::kLogLikelihoods : Type::kLikelihoods;
  data::SpoolQueue queue(context.temp_dir);
  SeriesReader reader(
      job.inputs, job.reading,
      Carrying(RequestFor(type, job.reading), job, StateNames(job.reading.series.columns), queue),
      context);
  if (reader.columns().size() == 0) return;  // The input is empty.
  const Model model(ModelOf(sticky, {.type = type, .columns = reader.columns()}));
  Decode(model, reader, *MakeSeriesWriter(out.sink(), model.labels(), job, reader, queue), job, out,
         context);
}

}  // namespace latent::hmm
