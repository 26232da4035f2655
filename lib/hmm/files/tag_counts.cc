// Counts the words and tags in files of tagged text.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "formats/hmm/sequences/tagged_text.h"
#include "formats/text.h"
#include "formats/utf8_check.h"
#include "lib/data/line_reader.h"
#include "lib/hmm/files/training_data.h"

namespace latent::hmm {
namespace {

using formats::TaggedTextParser;

// Watches whether the first column only numbers the rows, in each sentence or all through.
class LineNumbers {
 public:
  void See(std::string_view word, bool opens_sentence) {
    // CoNLL's comments, ranges and empty nodes lie between the numbers.
    if (!holds_ || word.starts_with('#')) return;
    const std::optional<uint64_t> number = formats::ParseNumber<uint64_t>(word);
    may_restart_ = may_restart_ || opens_sentence;
    if (!number) {
      holds_ = word.find_first_not_of("0123456789-.") == std::string_view::npos;
      return;
    }
    holds_ = may_restart_ ? *number <= 1 || (last_ && *number > *last_) : *number - 1 == last_;
    has_counted_ = has_counted_ || !may_restart_;
    may_restart_ = false;
    last_ = number;
  }

  bool found() const { return holds_ && has_counted_; }

 private:
  bool holds_ = true;
  bool has_counted_ = false;
  bool may_restart_ = true;
  std::optional<uint64_t> last_;
};

// The first word of a file, which may be a header in a language that we do not know.
struct Opening {
  std::string file;
  std::string word;
  std::string tag;
};

// Which of upper case, lower case and characters beyond ASCII the tag has.
int Shape(std::string_view tag) {
  int shape = 0;
  for (const char c : tag) {
    shape |= c >= 'A' && c <= 'Z' ? 1 : c >= 'a' && c <= 'z' ? 2 : (c & 0x80) != 0 ? 4 : 0;
  }
  return shape;
}

// An opening is doubtful if neither its word nor its tag occurs anywhere else, although the text is
// long enough for tags to repeat or no other tag is spelt in its style.
void RefuseDoubtfulHeaders(const std::vector<Opening>& openings, const TagCounts& counts) {
  constexpr uint64_t kManyTokens = 40;
  for (const Opening& opening : openings) {
    const uint64_t alike = std::ranges::count(openings, opening.tag, &Opening::tag);
    const std::vector<TagCounts::Use>& uses = counts.uses[counts.words.Find(opening.word)];
    if (uses.size() > 1 || counts.totals[uses[0].tag] > alike || Shape(opening.tag) == 0) continue;
    const bool stands_out = Shape(opening.tag) > 1 && counts.tags.size() > 1 &&
                            std::ranges::count(counts.tags.Names(), Shape(opening.tag), Shape) == 1;
    if (counts.tags.size() == 1 || (counts.tokens < kManyTokens && !stands_out)) continue;
    throw data::DataError(opening.file,
                          "only the first line has the tag " + formats::Quote(opening.tag),
                          "give --header if that line names the columns, or else --no-header");
  }
}

}  // namespace

TagCounts CountTags(const std::vector<std::string>& paths, const SequenceOptions& options,
                    data::Context& context, const std::function<void(const TaggedLine&)>& visit) {
  TagCounts counts;
  std::vector<Opening> openings;
  for (const std::string& path : paths) {
    const std::string file = io::DisplayName(path);
    data::LineReader reader({path}, context, 1 << 20, UINT64_MAX, options.encoding);
    TaggedTextParser parser = data::InFile(file, [&] {
      return TaggedTextParser(reader.PeekLines(TaggedTextParser::kHeadLines),
                              {options.separator, options.header, options.plain});
    });
    LineNumbers numbers;
    bool may_be_header = !parser.is_header_settled();
    const auto count = [&](std::string_view text) {
      const TaggedLine line = parser.Parse(text);
      if (visit) visit(line);
      if (line.kind == TaggedLine::Kind::kSentenceEnd) counts.EndSentence();
      if (line.kind != TaggedLine::Kind::kWord) return;
      if (std::exchange(may_be_header, false)) {
        openings.push_back({file, formats::Composed(line.word), formats::Composed(line.tag)});
      }
      numbers.See(line.word, !counts.previous);
      counts.Add(line.word, line.tag);
    };
    for (data::LineBlock block; reader.Next(block);) {
      data::InBlock(block, 0,
                    [&] { formats::RequireUtf8Text(block.text, formats::kNameTheEncoding); });
      data::ForEachLine(block, count);
      context.observer().Advance({"counting", counts.tokens, "words", block.fraction});
    }
    data::InFile(file, [&] { parser.Finish(); });
    counts.EndSentence();
    if (visit) visit({TaggedLine::Kind::kSentenceEnd});
    if (numbers.found() && !options.plain && !parser.is_conll_u()) {
      throw data::DataError(file, "its lines are numbered, but the first column must be the word",
                            "remove that column, or give --plain if the numbers are words");
    }
  }
  const std::string file = io::DisplayName(paths.front());
  if (counts.tokens == 0) throw data::NoDataIn(file, "holds no tagged words");
  if (counts.tags.size() == 1 && counts.tags[0] == "_") {
    throw data::DataError(file, "holds no tagged words: every tag is '_'");
  }
  RefuseDoubtfulHeaders(openings, counts);
  context.totals.good = counts.sentences;
  context.observer().Note(fmt::format("counted {} words in {} sentences: {} distinct, with {} tags",
                                      counts.tokens, counts.sentences, counts.words.size(),
                                      counts.tags.size()));
  return counts;
}

}  // namespace latent::hmm
