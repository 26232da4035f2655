#include "lib/hmm/files/text_source.h"

#include <filesystem>
#include <utility>
#include <vector>

#include "lib/data/open.h"

namespace latent::hmm {

TextSource::TextSource(TextWindow window, SymbolCoder coder, formats::SequenceName first)
    : window_(std::move(window)),
      coder_(coder),
      first_(std::move(first)),
      scanner_({.separators = coder.separators(), .reports_line_ends = first_.line != 0}) {}

bool TextSource::NextSequence(formats::SequenceName& name) {
  if (first_.line == 0 ? sequences_ > 0 : window_.text().empty() && !window_.Refill()) return false;
  name.stem = first_.stem;
  name.line = first_.line + sequences_++;
  return true;
}

SequenceSource::Stop TextSource::ReadSymbols(SymbolSink& sink, bool may_wait) {
  using Token = formats::SymbolScanner::Token;
  while (true) {
    if (!sink.wants_spellings()) {
      sink.Advance(scanner_.TakeKnown(window_.text(), coder_.alphabet(), sink.room()));
    }
    if (sink.is_full()) return Stop::kFull;
    switch (std::string_view symbol; scanner_.Next(window_.text(), symbol)) {
      case Token::kSymbol:
        sink.Put(coder_.Encode(coder_.Unquoted(symbol)), symbol);
        break;
      case Token::kLineEnd:
        return Stop::kSequenceEnd;
      case Token::kEmptyField:
        sink.Put(coder_.Refuse("a symbol is missing before a comma or semicolon"), "?");
        break;
      case Token::kNeedMore:
        if (const auto stop = window_.Continue(coder_, sink, may_wait)) return *stop;
    }
  }
}

bool HoldsOneLine(const std::string& path) {
  if (path == io::kStandardStream || path.starts_with("/dev/")) return false;
  if (!std::filesystem::is_regular_file(path)) return false;
  io::Input input = data::OpenText(path);
  std::vector<char> buffer(64 << 10);
  bool has_text = false;
  while (const size_t count = input.ReadSome(buffer)) {
    const size_t end = std::string_view(buffer.data(), count).find('\n');
    if (end != std::string_view::npos) return end + 1 == count && input.ReadSome(buffer) == 0;
    has_text = true;
  }
  return has_text;
}

}  // namespace latent::hmm
