#include "lib/hmm/files/write_sample.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <memory>
#include <utility>

#include "formats/hmm/sequences/chunk_file.h"
#include "formats/hmm/sequences/list_writer.h"
#include "formats/hmm/sequences/row_writer.h"
#include "formats/hmm/sequences/token_text.h"
#include "formats/npy.h"
#include "formats/remedy.h"
#include "formats/text.h"

namespace latent::hmm {
namespace {

using data::FileFormat;

bool CanSpell(FileFormat format, std::string_view name) {
  if (format == FileFormat::kText) return name.find_first_of(formats::kWhitespace) == name.npos;
  if (format == FileFormat::kTsv)
    return name.find('\t') == name.npos && formats::Trimmed(name) == name;
  return format != FileFormat::kFasta ||
         (name.size() == 1 && std::isgraph(static_cast<uint8_t>(name[0])) != 0 && name != ">" &&
          name != ";");
}

// `column` counts the letters on the last line.
void AppendFasta(const formats::Piece& piece, std::span<const Symbol> symbols,
                 const formats::Alphabet& letters, size_t& column, std::string& text) {
  constexpr size_t kWidth = 60;
  if (piece.begins) text += fmt::format(">{}\n", piece.name.Text());
  while (!symbols.empty()) {
    const auto line = symbols.first(std::min(kWidth - column, symbols.size()));
    symbols = symbols.subspan(line.size());
    text.resize(text.size() + line.size());
    std::ranges::transform(line, text.end() - line.size(),
                           [&](Symbol symbol) { return letters[symbol][0]; });
    column = (column + line.size()) % kWidth;
    if (column == 0) text += '\n';
  }
  if (piece.ends && std::exchange(column, 0) != 0) text += '\n';
}

void WriteMeasurements(const formats::HmmParameters& model, const SampleOptions& options,
                       FileFormat format, const formats::ByteSink& sink,
                       const formats::ByteSink& states_sink, data::Context& context) {
  const bool is_table = format == FileFormat::kCsv || format == FileFormat::kTsv;
  if (!is_table && format != FileFormat::kText && format != FileFormat::kNumPy)
    throw formats::OptionError("this format cannot hold measurements", "try --format csv");
  if (!is_table && options.count != 1) {
    throw formats::OptionError("this format holds only one sequence of measurements",
                               "try --format csv");
  }
  const char separator = format == FileFormat::kCsv ? ',' : format == FileFormat::kTsv ? '\t' : ' ';
  const formats::Alphabet& columns = model.density.value().columns;
  const bool names_sequences = options.count != 1;
  std::vector<std::string> names = columns.Names();
  for (std::string& name : names) name.insert(0, columns.is_numbers() ? "x" : "");
  if (names_sequences) names.insert(names.begin(), "sequence");
  names.emplace_back("true_state");
  std::string text = is_table ? formats::JoinCells(names, separator) + '\n' : "";
  if (format == FileFormat::kNumPy)
    text = formats::NpyHeader(options.length, columns.size(), sizeof(double));

  formats::ListWriter states_writer(states_sink, model.states);
  const auto write = [&](const formats::Piece& piece, Frames frames,
                         std::span<const State> states) {
    if (states_sink) states_writer.Write(piece, states);
    if (format == FileFormat::kNumPy) text += frames.bytes();
    for (size_t frame = 0; frame < frames.size() && format != FileFormat::kNumPy; ++frame) {
      if (names_sequences)
        fmt::format_to(std::back_inserter(text), "{}{}", piece.name.line, separator);
      for (size_t column = 0; column < columns.size(); ++column)
        fmt::format_to(std::back_inserter(text), "{}{}", frames.Value(frame, column), separator);
      const State state = states[frame];
      if (is_table)
        formats::AppendCell(text, model.labels.empty() ? model.states[state] : model.labels[state],
                            separator);
      if (!is_table) text.pop_back();
      text += '\n';
    }
    sink(text);
    text.clear();
  };
  SampleSequences(model, options, write, context);
  sink(text);
}

}  // namespace

void WriteSample(const formats::HmmParameters& model, const SampleOptions& options,
                 FileFormat format, const formats::ByteSink& sink,
                 const formats::ByteSink& states_sink, data::Context& context) {
  if (model.density) return WriteMeasurements(model, options, format, sink, states_sink, context);
  if (format == FileFormat::kCsv || format == FileFormat::kNumPy)
    throw formats::OptionError("this format is for measurements, and the model has symbols",
                               "try --format tsv");
  for (Symbol symbol = 0; symbol < model.symbols.size(); ++symbol) {
    const std::string_view name = model.symbols[symbol];
    if (CanSpell(format, name)) continue;
    throw formats::OptionError(
        "this format cannot spell the symbol " + formats::Quote(name),
        CanSpell(FileFormat::kTsv, name) ? "try --format tsv" : "try --format chunks");
  }
  std::unique_ptr<formats::SequenceWriter> writer;
  if (format == FileFormat::kText)
    writer = std::make_unique<formats::ListWriter>(sink, model.symbols);
  if (format == FileFormat::kBinary) {
    writer = std::make_unique<formats::ChunkFileWriter>(
        sink, model.symbols, formats::ChunkContent::kObserved, formats::kDefaultChunkSize);
  }
  formats::ListWriter states_writer(states_sink, model.states);
  const std::vector<std::string> tags = formats::SpellTags(model.states);
  std::string text;
  size_t column = 0;
  const auto write = [&](const formats::Piece& piece, Frames frames,
                         std::span<const State> states) {
    const std::span<const Symbol> symbols = frames.words();
    if (states_sink) states_writer.Write(piece, states);
    if (writer) return writer->Write(piece, symbols);
    text.clear();
    if (format == FileFormat::kFasta) {
      AppendFasta(piece, symbols, model.symbols, column, text);
    } else {
      for (size_t i = 0; i < symbols.size(); ++i)
        (((text += model.symbols[symbols[i]]) += '\t') += tags[states[i]]) += '\n';
      if (piece.ends) text += '\n';
    }
    sink(text);
  };
  SampleSequences(model, options, write, context);
  if (writer) writer->Finish();
}

}  // namespace latent::hmm
