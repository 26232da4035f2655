// Reads sentences from text with a token a line, or from CoNLL-U.
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "formats/hmm/sequences/conllu.h"
#include "formats/table.h"
#include "formats/text.h"
#include "lib/hmm/files/text_source.h"

namespace latent::hmm {
namespace {

class TokenSource final : public SequenceSource {
 public:
  TokenSource(TextWindow window, const CellCoder& cells, formats::SequenceName first,
              bool is_conllu)
      : window_(std::move(window)),
        cells_(cells),
        first_(std::move(first)),
        is_conllu_(is_conllu),
        line_(first_.line) {}

  bool WouldWait() override { return !SkipGap(/*may_wait=*/false); }

  bool NextSequence(formats::SequenceName& name) override {
    name = first_;
    if (is_one_sequence()) return !std::exchange(has_begun_, true);
    const bool has_more = !SkipGap(/*may_wait=*/true)->empty();
    name.line = line_;
    return has_more;
  }

  Stop ReadSymbols(SymbolSink& sink, bool may_wait) override {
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

 private:
  bool is_one_sequence() const { return first_.line == 0; }

  bool IsGap(std::string_view line) const {
    if (!line.empty() && line.front() > '"' && line.front() != cells_.separator()) return false;
    if (is_conllu_ || cells_.separator() == '\t') return formats::Trimmed(line).empty();
    return formats::IsBlankRow(line, cells_.separator());
  }

  // A tagger passes over the comments that training passed over.
  bool IsComment(std::string_view line) const {
    return line.starts_with("# ") && cells_.coder().is_tagger() && !cells_.options().is_plain() &&
           formats::Trimmed(line).size() > 1 &&
           formats::Trimmed(line).find('\t') == std::string_view::npos;
  }

  // Returns the first line of the next sentence, as PeekLine does.
  std::optional<std::string_view> SkipGap(bool may_wait) {
    for (;; ++line_, window_.SkipLine()) {
      const std::optional<std::string_view> line = window_.PeekLine(may_wait);
      if (!line || line->empty() || !(IsGap(*line) || IsComment(*line))) return line;
    }
  }

  void TakeToken(std::string_view line, SymbolSink& sink) {
    if (IsComment(line)) return;
    const SequenceOptions& options = cells_.options();
    if (!cells_.is_settled()) cells_.Settle(line);
    if (options.id_column) cells_.TakeToken(line);
    const std::string_view token = cells_.TakeToken(line);
    if (options.is_for_training && !options.separator &&
        !formats::IsBlankRow(line, cells_.separator())) {
      throw BadSymbol("the line has further columns",
                      "name their --separator to train on the first alone, or see --field, "
                      "--id-column and --tagged");
    }
    cells_.Put(token, sink);
  }

  void TakeConllU(std::string_view line, SymbolSink& sink) {
    try {
      const formats::ConllULine parsed = formats::ParseConllULine(formats::TakeLine(line));
      if (parsed.kind == formats::ConllULine::Kind::kWord)
        sink.Put(cells_.coder().Encode(parsed.form), parsed.form);
    } catch (const formats::FormatError& error) {
      sink.Put(cells_.coder().Refuse(BadSymbol(error.what())), "?");
    }
  }

  TextWindow window_;
  CellCoder cells_;
  formats::SequenceName first_;
  bool is_conllu_;
  uint64_t line_;
  bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<SequenceSource> OpenTokenSource(TextWindow window, const CellCoder& cells,
                                                formats::SequenceName first, bool is_conllu) {
  return std::make_unique<TokenSource>(std::move(window), cells, std::move(first), is_conllu);
}

}  // namespace latent::hmm
