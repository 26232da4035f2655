#include "lib/fasttext/train/vocabulary.h"

#include <algorithm>
#include <utility>

namespace latent::fasttext {

Vocabulary::Vocabulary(std::string label_prefix, size_t limit)
    : label_prefix_(std::move(label_prefix)), limit_(limit) {}

void Vocabulary::Count(std::span<const Token> tokens) {
  constexpr size_t kAhead = 8;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (i + kAhead < tokens.size()) tokens_.Prefetch(tokens[i + kAhead]);
    const uint32_t id = tokens_.Add(tokens[i]);
    if (id == counts_.size()) counts_.push_back(0);
    ++counts_[id];
    if (counts_.size() > limit_) {
      ++floor_;
      Prune(floor_, floor_);
    }
  }
  total_ += static_cast<int64_t>(tokens.size());
}

void Vocabulary::Prune(int64_t min_word_count, int64_t min_count_label) {
  struct Entry {
    int64_t count;
    uint32_t id;
    bool is_label;
  };
  std::vector<Entry> entries;
  entries.reserve(counts_.size());
  for (uint32_t id = 0; id < counts_.size(); ++id)
    entries.push_back({counts_[id], id, IsLabel(id)});

  // fastText's order of equal counts is whatever libstdc++'s unstable sort makes of the whole
  // list, so this must be std::sort, and the rare tokens must take part.
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return a.is_label != b.is_label ? b.is_label : a.count > b.count;
  });
  std::erase_if(entries, [&](const Entry& entry) {
    return entry.count < (entry.is_label ? min_count_label : min_word_count);
  });

  const TokenTable old_tokens = std::exchange(tokens_, TokenTable(entries.size()));
  counts_.clear();
  for (const Entry& entry : entries) {
    tokens_.Add(old_tokens[entry.id]);
    counts_.push_back(entry.count);
  }
}

void Vocabulary::Describe(formats::FastTextModel& model) const {
  model.training_tokens = total_;
  model.words.clear();
  model.labels.clear();
  for (uint32_t id = 0; id < counts_.size(); ++id) {
    (IsLabel(id) ? model.labels : model.words).push_back({tokens_[id], counts_[id]});
  }
}

}  // namespace latent::fasttext
