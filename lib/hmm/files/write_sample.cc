#include "lib/hmm/files/write_sample.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <utility>

#include "formats/hmm/sequences/chunk_file.h"
#include "formats/hmm/sequences/symbol_text.h"
#include "formats/hmm/sequences/tagged_text.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

bool CanSpell(SampleWriter::Format format, const std::string& name) {
  switch (format) {
    case SampleWriter::Format::kText:
      return name.find_first_of(kWhitespace) == name.npos;
    case SampleWriter::Format::kFasta:
      return name.size() == 1 && std::isgraph(static_cast<uint8_t>(name[0])) != 0 && name != ">" &&
             name != ";";
    case SampleWriter::Format::kTsv:
      return name.find('\t') == name.npos && Trimmed(name) == name;
    default:
      return true;
  }
}

}  // namespace

SampleWriter::SampleWriter(ByteSink sink, const HmmParameters& model, Format format)
    : sink_(std::move(sink)), model_(model), format_(format) {
  for (const std::string& name : model.symbols.names()) {
    if (CanSpell(format, name)) continue;
    throw std::invalid_argument(
        fmt::format("this format cannot spell the symbol {}; try --format {}", Quote(name),
                    CanSpell(Format::kTsv, name) ? "tsv" : "chunks"));
  }
  if (format == Format::kTsv) {
    for (const std::string& state : model.states.names()) tags_.push_back(SpellTag(state));
  }
  if (format == Format::kText) writer_ = std::make_unique<SymbolTextWriter>(sink_, model.symbols);
  if (format == Format::kChunks) {
    writer_ = std::make_unique<ChunkFileWriter>(sink_, model.symbols, ChunkContent::kObserved,
                                                kDefaultChunkSize);
  }
}

void SampleWriter::Write(const Piece& piece, std::span<const uint32_t> symbols,
                         std::span<const uint32_t> states) {
  if (writer_) return writer_->Write(piece, symbols);
  text_.clear();
  format_ == Format::kFasta ? WriteFasta(piece, symbols) : WriteTsv(piece, symbols, states);
  sink_(text_);
}

void SampleWriter::Finish() {
  if (writer_) writer_->Finish();
}

void SampleWriter::WriteFasta(const Piece& piece, std::span<const uint32_t> symbols) {
  constexpr size_t kWidth = 60;
  if (piece.begins) text_ = fmt::format(">{}\n", piece.name.Text());
  while (!symbols.empty()) {
    const auto line = symbols.first(std::min(kWidth - column_, symbols.size()));
    symbols = symbols.subspan(line.size());
    text_.resize(text_.size() + line.size());
    std::ranges::transform(line, text_.end() - line.size(),
                           [&](uint32_t symbol) { return model_.symbols[symbol][0]; });
    column_ = (column_ + line.size()) % kWidth;
    if (column_ == 0) text_ += '\n';
  }
  if (piece.ends && std::exchange(column_, 0) != 0) text_ += '\n';
}

void SampleWriter::WriteTsv(const Piece& piece, std::span<const uint32_t> symbols,
                            std::span<const uint32_t> states) {
  for (size_t i = 0; i < symbols.size(); ++i) {
    text_ += model_.symbols[symbols[i]];
    text_ += '\t';
    text_ += tags_[states[i]];
    text_ += '\n';
  }
  if (piece.ends) text_ += '\n';
}

}  // namespace latent::formats
