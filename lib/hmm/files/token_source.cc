#include "lib/hmm/files/token_source.h"

#include <utility>

#include "formats/hmm/sequences/conllu.h"
#include "formats/table.h"
#include "formats/text.h"

namespace latent::hmm {

TokenSource::TokenSource(TextWindow window, const CellCoder& cells, formats::SequenceName first,
                         bool is_conllu)
    : window_(std::move(window)),
      cells_(cells),
      first_(std::move(first)),
      is_conllu_(is_conllu),
      line_(first_.line) {}

bool TokenSource::IsGap(std::string_view line) const {
  if (!line.empty() && line.front() > '"' && line.front() != cells_.separator()) return false;
  if (is_conllu_ || cells_.separator() == '\t') return formats::Trimmed(line).empty();
  return formats::IsBlankRow(line, cells_.separator());
}

// Returns the first line of the next sentence, as PeekLine does.
std::optional<std::string_view> TokenSource::SkipGap(bool may_wait) {
  for (;; ++line_, window_.SkipLine()) {
    const std::optional<std::string_view> line = window_.PeekLine(may_wait);
    if (!line || line->empty() || !IsGap(*line)) return line;
  }
}

bool TokenSource::NextSequence(formats::SequenceName& name) {
  name = first_;
  if (is_one_sequence()) return !std::exchange(has_begun_, true);
  const bool has_more = !SkipGap(/*may_wait=*/true)->empty();
  name.line = line_;
  return has_more;
}

SequenceSource::Stop TokenSource::ReadSymbols(SymbolSink& sink, bool may_wait) {
  for (; !sink.is_full(); ++line_) {
    const std::optional<std::string_view> line = window_.PeekLine(may_wait);
    if (!line) return Stop::kWouldWait;
    if (!IsGap(*line)) {
      is_conllu_ ? TakeConllU(*line, sink) : TakeToken(*line, sink);
    } else if (line->empty() || !is_one_sequence()) {
      return Stop::kSequenceEnd;
    }
    window_.text().remove_prefix(line->size());
    if (!line->ends_with('\n')) window_.SkipLine();
  }
  return Stop::kFull;
}

void TokenSource::TakeToken(std::string_view line, SymbolSink& sink) {
  const SequenceOptions& options = cells_.options();
  if (!cells_.is_settled()) cells_.Settle(line);
  if (options.id_column) cells_.TakeToken(line);
  const std::string_view token = cells_.TakeToken(line);
  if (options.is_for_training && !options.separator &&
      !formats::IsBlankRow(line, cells_.separator())) {
    throw BadSymbol(
        "the line has further columns; name their --separator to train on the first alone, or see "
        "--field, --id-column and --tagged");
  }
  cells_.Put(token, sink);
}

void TokenSource::TakeConllU(std::string_view line, SymbolSink& sink) {
  try {
    const formats::ConllULine parsed = formats::ParseConllULine(formats::TakeLine(line));
    if (parsed.kind == formats::ConllULine::Kind::kWord)
      sink.Put(cells_.coder().Encode(parsed.form), parsed.form);
  } catch (const formats::FormatError& error) {
    sink.Put(cells_.coder().Refuse(error.what()), "?");
  }
}

}  // namespace latent::hmm
