#include "lib/hmm/files/tag_counts.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "formats/hmm/sequences/tagged_text.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "lib/data/doubts.h"
#include "lib/data/each_line.h"
#include "lib/data/line_reader.h"

namespace latent::hmm {
namespace {

using Line = formats::TaggedTextParser::Line;

constexpr std::string_view kColumnHint =
    "the first column must be the word, and the second its tag";

class Counter {
 public:
  void Add(const data::LineBlock& block) {
    if (block.opens_file) {
      parser_ = {};
      previous_.reset();
    }
    data::ForEachLine(block, [&](std::string_view line) { Add(parser_.Parse(line)); });
  }

  uint64_t tokens() const { return tokens_; }
  uint64_t sentences() const { return sentences_; }
  bool numbers_its_words() const {
    return sentences_ > 1 && tokens_ > sentences_ && numbered_ == tokens_;
  }
  TagCounts Take() { return std::move(counts_); }

 private:
  void Add(const Line& line) {
    if (line.kind == Line::Kind::kEmpty) previous_.reset();
    if (line.kind != Line::Kind::kWord) return;
    const uint32_t tag = AddTag(line.tag);
    const uint32_t word = counts_.words.Add(line.word);
    counts_.uses.resize(counts_.words.size());
    std::vector<TagCounts::Use>& uses = counts_.uses[word];
    const auto use = std::ranges::find(uses, tag, &TagCounts::Use::tag);
    ++(use == uses.end() ? uses.emplace_back(TagCounts::Use{tag, 0}) : *use).count;

    ++counts_.totals[tag];
    ++(previous_ ? counts_.follows[*previous_] : counts_.openings)[tag];
    sentences_ += previous_ ? 0 : 1;
    ++tokens_;
    position_ = previous_ ? position_ + 1 : 1;
    if (formats::ParseNumber<uint64_t>(line.word) == position_) ++numbered_;
    previous_ = tag;
  }

  uint32_t AddTag(std::string_view name) {
    const uint32_t tag = counts_.tags.Add(name);
    if (tag < counts_.totals.size()) return tag;
    if (tag == formats::kMaxTags) {
      throw formats::FormatError(fmt::format("more than {} tags; {}", tag, kColumnHint), 1);
    }
    counts_.totals.push_back(0);
    counts_.openings.push_back(0);
    counts_.follows.emplace_back();
    for (std::vector<uint64_t>& row : counts_.follows) row.resize(tag + 1);
    return tag;
  }

  TagCounts counts_;
  formats::TaggedTextParser parser_;
  std::optional<uint32_t> previous_;
  uint64_t tokens_ = 0;
  uint64_t sentences_ = 0;
  uint64_t position_ = 0;  // In the sentence, from 1.
  uint64_t numbered_ = 0;  // Words that spell their position.
};

// Tags that look like accidents would quietly make the model worse, or worthless.
void CheckTags(const TagCounts& counts, uint64_t tokens, const std::string& file,
               data::Observer& observer) {
  constexpr size_t kManyTags = 100;
  constexpr uint64_t kManyTokens = 1000;
  if (counts.tags.size() > 2 * counts.words.size()) {
    const std::string message = fmt::format("has {} tags for only {} words; {}", counts.tags.size(),
                                            counts.words.size(), kColumnHint);
    if (counts.tags.size() > kManyTags) throw data::DataError(file, message);
    return observer.Warn(data::DataError(file, message).what());
  }
  if (counts.totals[0] == 1 && tokens >= kManyTokens) {
    observer.Warn(
        fmt::format("{}: only the first line has the tag {}; if it is a header, remove it", file,
                    formats::Quote(counts.tags[0])));
  }
  if (const data::Doubt doubt = data::DoubtLookalikes(counts.tags.names(), "tags"))
    observer.Warn(file + ": " + *doubt);
}

}  // namespace

TagCounts CountTags(const std::vector<std::string>& paths, data::Observer& observer) {
  data::LineReader reader(paths);
  Counter counter;
  for (data::LineBlock block; reader.Next(block);) {
    counter.Add(block);
    observer.Advance({"counting", counter.tokens(), "words", block.fraction});
  }
  TagCounts counts = counter.Take();
  const std::string file = io::DisplayName(paths.front());
  if (counter.tokens() == 0) throw data::DataError(file, "holds no tagged words");
  if (counter.numbers_its_words()) {
    throw data::DataError(file, fmt::format("its lines are numbered; {}", kColumnHint));
  }
  CheckTags(counts, counter.tokens(), file, observer);
  observer.Note(fmt::format("counted {} words in {} sentences: {} distinct, with {} tags",
                            counter.tokens(), counter.sentences(), counts.words.size(),
                            counts.tags.size()));
  return counts;
}

}  // namespace latent::hmm
