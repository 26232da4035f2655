#include "lib/fasttext/train/job/vocabulary.h"

#include <algorithm>
#include <utility>

namespace latent::fasttext {
namespace {

// Cuts a block that is very long, as one line can make it, between two tokens.
void AppendPieces(std::string_view text, std::vector<std::string_view>& pieces) {
  constexpr size_t kPieceBytes = 128 << 10;
  for (; !text.empty(); text.remove_prefix(pieces.back().size())) {
    pieces.emplace_back(
        text.begin(),
        std::find_if(text.begin() + std::min(kPieceBytes, text.size()), text.end(), IsSeparator));
  }
}

}  // namespace

Vocabulary::Vocabulary(std::string label_prefix, size_t parts, size_t limit)
    : label_prefix_(std::move(label_prefix)), limit_of_part_(limit / parts), parts_(parts) {}

// The tables use the lowest bits of the 28 that are a hash.
size_t Vocabulary::PartOf(const Token& token) const {
  return uint64_t{token.hash << 4} * parts_.size() >> 32;
}

void Vocabulary::Count(const TrainingText& text, data::Context& context) {
  parallel::ThreadPool& pool = context.pool();
  using Dealt = std::vector<std::vector<Token>>;  // For each part.
  std::vector<std::string> blocks(text.BlocksAtOnce(pool.size()));
  std::vector<Dealt> dealt(2 * pool.size(), Dealt(parts_.size()));
  const auto count = [&](std::span<const std::string_view> pieces) {
    pool.ForOwnFirst(dealt.size(), [&](size_t hand, int /*worker*/) {
      for (std::vector<Token>& tokens : dealt[hand]) tokens.clear();
      for (size_t i = hand * pieces.size() / dealt.size();
           i < (hand + 1) * pieces.size() / dealt.size(); ++i)
        ForEachToken(pieces[i],
                     [&](const Token& token) { dealt[hand][PartOf(token)].push_back(token); });
    });
    pool.ForOwnFirst(parts_.size(), [&](size_t part, int /*worker*/) {
      for (const Dealt& hand : dealt) Count(parts_[part], hand[part]);
    });
  };

  std::vector<std::string_view> pieces;
  for (size_t first = 0; first < text.blocks(); first += blocks.size()) {
    blocks.resize(std::min(blocks.size(), text.blocks() - first));
    pool.ForOwnFirst(blocks.size(),
                     [&](size_t i, int /*worker*/) { text.Read(first + i, blocks[i]); });
    pieces.clear();
    for (const std::string& block : blocks) AppendPieces(block, pieces);
    const size_t at_once = std::max(blocks.size(), dealt.size());
    for (size_t i = 0; i < pieces.size(); i += at_once)
      count(std::span(pieces).subspan(i, std::min(at_once, pieces.size() - i)));
    context.observer().Advance(
        {"counting", static_cast<uint64_t>(tokens()), "words", 1.0 * first / text.blocks()});
  }
}

void Vocabulary::Count(std::span<const Token> tokens) {
  for (const Token& token : tokens) Count(parts_[PartOf(token)], {&token, 1});
}

void Vocabulary::Count(Part& part, std::span<const Token> tokens) const {
  constexpr size_t kAhead = 12;
  for (size_t i = 0, asked = 0; i < tokens.size(); ++i) {
    while (asked < std::min(i + kAhead, tokens.size())) part.tokens.Prefetch(tokens[asked++]);
    const uint32_t id = part.tokens.Add(tokens[i]);
    if (id == part.counts.size()) part.counts.push_back(0);
    ++part.counts[id];
    if (part.counts.size() > limit_of_part_) {
      ++part.floor;
      Prune(part, part.floor, part.floor);
    }
  }
  part.total += std::ssize(tokens);
}

void Vocabulary::Prune(int64_t min_word_count, int64_t min_count_label,
                       parallel::ThreadPool& pool) {
  pool.For(parts_.size(), [&](size_t part, int /*worker*/) {
    Prune(parts_[part], min_word_count, min_count_label);
  });
  Merge();
}

void Vocabulary::Prune(Part& part, int64_t min_word_count, int64_t min_count_label) const {
  struct Entry {
    int64_t count;
    uint32_t id;
    bool is_label;
  };
  std::vector<Entry> entries;
  entries.reserve(part.counts.size());
  for (uint32_t id = 0; id < part.counts.size(); ++id)
    entries.push_back({part.counts[id], id, IsLabel(part.tokens[id])});

  // fastText's order of equal counts is whatever libstdc++'s unstable sort makes of the whole
  // list, so this must be std::sort, and the rare tokens must take part.
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return a.is_label != b.is_label ? b.is_label : a.count > b.count;
  });
  std::erase_if(entries, [&](const Entry& entry) {
    return entry.count < (entry.is_label ? min_count_label : min_word_count);
  });

  const TokenTable old_tokens = std::exchange(part.tokens, TokenTable(entries.size()));
  part.counts.clear();
  for (const Entry& entry : entries) {
    part.tokens.Add(old_tokens[entry.id]);
    part.counts.push_back(entry.count);
  }
}

// Each round takes from every part its tokens of the highest count that is left.
void Vocabulary::Merge() {
  std::vector<uint32_t> next(parts_.size());
  for (const bool of_labels : {false, true}) {
    const auto next_count = [&](size_t i) -> int64_t {
      const Part& part = parts_[i];
      const bool is_left =
          next[i] < part.counts.size() && IsLabel(part.tokens[next[i]]) == of_labels;
      return is_left ? part.counts[next[i]] : 0;
    };
    std::vector<formats::CountedToken>& merged = of_labels ? labels_ : words_;
    merged.clear();
    for (int64_t count = INT64_MAX; count > 0;) {
      int64_t highest_left = 0;
      for (size_t i = 0; i < parts_.size(); ++i) {
        while (next_count(i) == count) merged.push_back({parts_[i].tokens[next[i]++], count});
        highest_left = std::max(highest_left, next_count(i));
      }
      count = highest_left;
    }
  }
}

int64_t Vocabulary::tokens() const {
  int64_t total = 0;
  for (const Part& part : parts_) total += part.total;
  return total;
}

}  // namespace latent::fasttext
