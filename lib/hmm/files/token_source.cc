#include "lib/hmm/files/token_source.h"

#include <utility>

namespace latent::hmm {

TokenSource::TokenSource(TextWindow window, SymbolCoder coder, formats::SequenceName first)
    : window_(std::move(window)), coder_(coder), first_(std::move(first)), scanner_(first_.line) {}

bool TokenSource::WouldWait() {
  while (!scanner_.SkipEmptyLines(window_.text())) {
    if (!window_.Ready()) return true;
    if (!window_.Refill()) break;
  }
  return false;
}

bool TokenSource::NextSequence(formats::SequenceName& name) {
  name = first_;
  if (is_one_sequence()) return !std::exchange(has_begun_, true);
  while (!scanner_.SkipEmptyLines(window_.text())) {
    if (!window_.Refill()) return false;
  }
  name.line = scanner_.line();
  return true;
}

SequenceSource::Stop TokenSource::ReadSymbols(SymbolSink& sink, bool may_wait) {
  using Token = formats::TokenScanner::Token;
  while (!sink.is_full()) {
    switch (std::string_view symbol; scanner_.Next(window_.text(), symbol)) {
      case Token::kSymbol:
        sink.Put(coder_.Encode(symbol), symbol);
        break;
      case Token::kEmptyLine:
        if (is_one_sequence()) break;
        return Stop::kSequenceEnd;
      case Token::kEmptyField:
        sink.Put(coder_.Refuse("the token is missing before a tab"), "?");
        break;
      case Token::kNeedMore:
        if (const auto stop = window_.Continue(coder_, sink, may_wait)) return *stop;
    }
  }
  return Stop::kFull;
}

}  // namespace latent::hmm
