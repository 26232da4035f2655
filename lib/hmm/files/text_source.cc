#include "lib/hmm/files/text_source.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include "formats/fields.h"
#include "formats/text.h"

namespace latent::hmm {

TextSource::TextSource(TextWindow window, const CellCoder& cells, formats::SequenceName first)
    : window_(std::move(window)), cells_(cells), first_(std::move(first)), scanner_(NewScanner()) {}

formats::SymbolScanner TextSource::NewScanner() const {
  return cells_.Scanner(/*passes_line_ends=*/is_one_sequence() && !cells_.options().id_column);
}

bool TextSource::WouldWait() {
  if (cells_.options().id_column) return !window_.PeekLine(/*may_wait=*/false);
  return window_.text().empty() && !window_.Ready();
}

bool TextSource::NextSequence(formats::SequenceName& name) {
  const bool has_names = cells_.options().id_column && !is_one_sequence();
  const bool skips_empty_rows = has_names || (cells_.is_named_table() && !is_one_sequence());
  for (; skips_empty_rows && cells_.IsBlankRow(*window_.PeekLine()); ++sequences_)
    window_.SkipLine();
  if (is_one_sequence() ? sequences_ > 0 : window_.text().empty() && !window_.Extend())
    return false;
  name.stem = first_.stem;
  name.line = first_.line + sequences_++;
  if (!has_names) return true;

  std::string_view line = *window_.PeekLine();
  try {
    Settle(line);
    if (line.starts_with('"') && std::ranges::count(line, '"') % 2 == 1)
      throw formats::FormatError("a quoted name runs on to the next line", 1, "remove the break");
    std::string_view id;
    if (NewScanner().Next(line, id) == Token::kCell && !cells_.IsEmpty(id))
      name = {std::string(cells_.Symbol(id))};
  } catch (const std::runtime_error& error) {
    throw formats::FormatError(error.what(), name.line, formats::RemedyOf(error));
  }
  return true;
}

void TextSource::Settle(std::string_view line) {
  if (cells_.is_settled()) return;
  cells_.Settle(line);
  if (cells_.is_settled()) scanner_ = NewScanner();
}

SequenceSource::Stop TextSource::ReadSymbols(SymbolSink& sink, bool may_wait) {
  std::string_view& text = window_.text();
  const bool has_ids = cells_.options().id_column;
  while (true) {
    if (!sink.wants_spellings() && !follows_empty_cell_ && (column_ > 0 || !has_ids)) {
      const size_t count = scanner_.TakeKnown(text, cells_.coder().alphabet(), sink.room());
      sink.Advance(count);
      column_ += count;
    }
    if (sink.is_full()) return Stop::kFull;
    if (!cells_.is_settled()) {
      text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
      const std::optional<std::string_view> line = window_.PeekLine(may_wait);
      if (!line) return Stop::kWouldWait;
      Settle(*line);
    }
    switch (std::string_view cell; scanner_.Next(text, cell)) {
      case Token::kCell:
        Take(cell, sink);
        break;
      case Token::kLineEnd:
        column_ = 0;
        follows_empty_cell_ = false;
        if (!is_one_sequence()) return Stop::kSequenceEnd;
        break;
      case Token::kNeedMore:
        if (window_.IsOverlong()) {
          // If this returns, the sequence is being skipped, and only its end remains to be found.
          sink.Put(cells_.coder().RefuseSymbol(text), "?");
          text = text.substr(text.size() - 1);
        }
        if (!may_wait && !window_.Ready()) return Stop::kWouldWait;
        if (!window_.Extend()) return Stop::kSequenceEnd;
    }
  }
}

// The length of a front of the text after which the scanner remembers nothing, or 0. That is so
// after a line, and after a plain symbol and its separator unless those may be inside quotes.
size_t TextSource::FindCut(std::string_view text) const {
  // Searching backwards is slow, and a long line has nothing to find.
  const size_t line_start = text.find('\n') == std::string_view::npos ? 0 : text.rfind('\n') + 1;
  if (line_start > text.size() / 2 || text.find('"', line_start) != std::string_view::npos)
    return line_start;
  const size_t last = text.rfind(cells_.separator());
  const bool follows_symbol = last != std::string_view::npos && last > line_start &&
                              std::isalnum(static_cast<uint8_t>(text[last - 1])) != 0;
  return follows_symbol ? last + 1 : line_start;
}

SequenceSource::Stretch TextSource::SplitOff(size_t capacity, std::string& copy,
                                             formats::SequenceName& name) {
  constexpr size_t kMinBytes = 4 << 10;
  if (!cells_.is_settled() || cells_.options().id_column) return {};
  if (window_.Ready()) window_.Extend();
  std::string_view text = window_.text().substr(0, 2 * capacity - 1);
  if (text.size() < kMinBytes) return {};
  text = text.substr(0, FindCut(text));
  size_t lines = is_one_sequence() ? 0 : formats::CountLineFeeds(text);
  while (lines >= formats::SequenceBlock::MaxPieces(first_)) {
    text = text.substr(0, text.rfind('\n', text.size() / 2 - 1) + 1);
    lines = formats::CountLineFeeds(text);
  }
  if (text.empty()) return {};

  const bool ends_line = text.ends_with('\n');
  (copy = text).back() = '\n';
  const auto source = std::make_shared<TextSource>(TextWindow(copy), cells_, first_);
  source->scanner_ = std::exchange(scanner_, NewScanner());
  source->sequences_ = sequences_;
  source->column_ = std::exchange(column_, ends_line ? 0 : 2);
  source->follows_empty_cell_ = std::exchange(follows_empty_cell_, false);
  window_.text().remove_prefix(text.size());
  if (is_one_sequence()) return {source, false};
  sequences_ += lines - (ends_line ? 1 : 0);
  name.line = first_.line + sequences_ - 1;
  return {source, ends_line};
}

void TextSource::Take(std::string_view cell, SymbolSink& sink) {
  const SequenceOptions& options = cells_.options();
  const bool opens_line = column_++ == 0;
  if (opens_line && options.id_column && cells_.coder().IsText(cell)) return;
  if (cells_.IsEmpty(formats::Stripped(cell)) &&
      !(options.unknown_is_missing && cells_.is_table())) {
    follows_empty_cell_ = true;
    return;
  }
  // The empty corner of a header, as pandas writes it, shows only at the next cell.
  const bool may_be_label = (opens_line || (column_ == 2 && follows_empty_cell_)) &&
                            (cells_.is_table() || first_.line + sequences_ <= 2);
  cells_.Put(std::exchange(follows_empty_cell_, false) ? "" : cell, sink,
             may_be_label ? "if it is a label, see --header and --id-column" : "");
}

}  // namespace latent::hmm
