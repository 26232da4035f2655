#include "lib/lda/text/word_counts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "formats/bytes.h"
#include "formats/remedy.h"

namespace latent::lda {
namespace {

// The hash alone would leave a shard's table too few of its bits.
uint32_t ShardOf(const formats::HashedString& word) {
  return ((word.head + word.hash) * 0xD6E8FEB86659FD93 >> 32) % WordTable::kShards;
}

// Most records take five bytes: the word, and a count below 256 in the same document as before.
// Otherwise that byte is 0, and the document and the count follow.
void Pack(std::span<const WordCount> counts, std::span<const uint32_t> numbers,
          std::string& packed) {
  packed.resize(counts.size() * (1 + sizeof(WordCount)));
  char* next = packed.data();
  const auto put = [&](auto field) {
    std::memcpy(next, &field, sizeof(field));
    next += sizeof(field);
  };
  for (uint32_t latest = 0; const auto [document, word, count] : counts) {
    const bool is_short = std::exchange(latest, document) == document && count - 1 < UINT8_MAX;
    put(numbers[word]);
    put(static_cast<uint8_t>(is_short ? count : 0));
    if (is_short) continue;
    put(document);
    put(count);
  }
  packed.resize(next - packed.data());
}

void Unpack(std::string_view packed, uint32_t documents_before, std::vector<WordCount>& counts) {
  constexpr std::string_view kWhat = "a count";
  counts.clear();
  uint32_t document = 0;
  for (formats::ByteReader reader(packed); reader.remaining() > 0;) {
    const auto word = reader.Field<uint32_t>(kWhat);
    uint32_t count = reader.Field<uint8_t>(kWhat);
    if (count == 0) {
      document = reader.Field<uint32_t>(kWhat);
      count = reader.Field<uint32_t>(kWhat);
    }
    counts.push_back({documents_before + document, word, count});
  }
}

}  // namespace

void WordBlock::Clear() {
  documents = 0;
  words.Clear();
  latest.clear();
  frequencies.clear();
  counts.clear();
}

void WordBlock::AddText(std::string_view text, Tokenizer& tokenizer) {
  tokenizer.lexicon().RequireSplittable(text);
  text = tokenizer.Segment(text);
  for (std::string_view word; !(word = tokenizer.TakeWord(text)).empty();)
    AddWord(documents, word, 1);
  ++documents;
}

void WordBlock::AddWord(uint32_t document, std::string_view spelling, uint32_t count) {
  const uint32_t word = words.Add(spelling);
  const bool is_new = word == latest.size();
  if (is_new) {
    latest.emplace_back();
    frequencies.emplace_back();
  }
  if (is_new || counts[latest[word]].document != document) {
    latest[word] = counts.size();
    ++frequencies[word];
    counts.push_back({document, word, 0});
  }
  counts[latest[word]].count += count;
}

void WordTable::Add(WordBlock& block) {
  struct Word {
    formats::HashedString key;
    uint32_t in_block;
  };
  std::array<std::vector<Word>, kShards> of_shards;
  for (uint32_t word = 0; word < block.words.size(); ++word) {
    const formats::HashedString key(block.words[word]);
    of_shards[ShardOf(key)].push_back({key, word});
  }
  std::vector<uint32_t> numbers(block.words.size());
  // Blocks start at different shards, so that their threads do not queue up.
  for (uint32_t turn = 0; turn < kShards; ++turn) {
    const uint32_t index = (turn + block.counts.size()) % kShards;
    Shard& shard = shards_[index];
    const std::lock_guard lock(shard.mutex);
    for (const Word& word : of_shards[index]) shard.words.Prefetch(word.key);
    for (const auto& [key, in_block] : of_shards[index]) {
      const uint32_t in_shard = shard.words.Add(key);
      if (in_shard >= kAbsent / kShards) throw formats::JobError("too many distinct words");
      shard.frequencies.resize(shard.words.size());
      shard.frequencies[in_shard] += block.frequencies[in_block];
      numbers[in_block] = in_shard * kShards + index;
    }
  }
  Pack(block.counts, numbers, block.packed);
}

uint64_t WordTable::size() const {
  uint64_t words = 0;
  for (const Shard& shard : shards_) words += shard.words.size();
  return words;
}

uint32_t WordTable::limit() const {
  uint32_t most = 0;
  for (const Shard& shard : shards_) most = std::max(most, shard.words.size());
  return most * kShards;
}

uint32_t WordTable::Find(std::string_view word) const {
  const formats::HashedString key(word);
  const uint32_t in_shard = shards_[ShardOf(key)].words.Find(key);
  return in_shard == kAbsent ? kAbsent : in_shard * kShards + ShardOf(key);
}

void WordCounts::Append(const WordBlock& block) {
  if (block.documents > UINT32_MAX - documents) {
    throw formats::JobError(fmt::format("more documents than the limit of {}", UINT32_MAX));
  }
  documents_before.push_back(std::exchange(documents, documents + block.documents));
  spool.StartBlock();
  spool.Append(block.packed);
}

void WordCounts::ReadBlock(size_t index, std::vector<WordCount>& counts) const {
  std::string packed;
  spool.ReadOnto(index, packed);
  Unpack(packed, documents_before[index], counts);
}

uint64_t WordCounts::ReadBlock(size_t index, std::span<const uint32_t> term_of,
                               std::vector<WordCount>& counts) const {
  ReadBlock(index, counts);
  uint64_t with_words = 0;
  auto kept = counts.begin();
  for (auto count = counts.begin(); count != counts.end(); ++with_words) {
    const auto first = kept;
    for (const uint32_t document = count->document;
         count != counts.end() && count->document == document; ++count) {
      const uint32_t term = term_of[count->word];
      if (term != kAbsent) *kept++ = {document, term, count->count};
    }
    std::sort(first, kept, [](const WordCount& a, const WordCount& b) { return a.word < b.word; });
  }
  counts.erase(kept, counts.end());
  return with_words;
}

}  // namespace latent::lda
