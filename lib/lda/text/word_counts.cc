#include "lib/lda/text/word_counts.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "formats/bytes.h"
#include "formats/format_error.h"

namespace latent::lda {

void WordBlock::Clear() {
  documents = 0;
  words.Clear();
  latest.clear();
  counts.clear();
}

void WordBlock::AddText(std::string_view text, Tokenizer& tokenizer) {
  if (tokenizer.lexicon().rules().splitting != formats::Splitting::kSpaces &&
      formats::IsUnsegmented(text)) {
    throw formats::FormatError("the text has no spaces between its words", 0,
                               "split it with a segmenter such as jieba or MeCab, and add "
                               "--tokenized; --on-error skip leaves out a few such documents");
  }
  for (std::string_view word; !(word = tokenizer.TakeWord(text)).empty();)
    AddWord(documents, word, 1);
  ++documents;
}

void WordBlock::AddWord(uint32_t document, std::string_view spelling, uint32_t count) {
  const uint32_t word = words.Add(spelling);
  const bool is_new = word == latest.size();
  if (is_new) latest.emplace_back();
  if (is_new || counts[latest[word]].document != document) {
    latest[word] = counts.size();
    counts.push_back({document, word, 0});
  }
  counts[latest[word]].count += count;
}

void WordCounts::Merge(WordBlock& block) {
  if (block.documents > UINT32_MAX - documents) {
    throw std::runtime_error(fmt::format("more documents than the limit of {}", UINT32_MAX));
  }
  std::vector<uint32_t> numbers(block.words.size());
  for (uint32_t word = 0; word < numbers.size(); ++word)
    numbers[word] = words.Add(block.words[word]);
  document_frequencies.resize(words.size());
  for (WordCount& count : block.counts) {
    count.document += documents;
    count.word = numbers[count.word];
    ++document_frequencies[count.word];
  }
  documents += block.documents;
  spool.StartBlock();
  spool.Append(formats::AsBytes(std::span(block.counts)));
}

uint64_t WordCounts::ReadBlock(size_t index, std::span<const uint32_t> term_of,
                               std::vector<WordCount>& counts) const {
  counts.clear();
  spool.ReadOnto(index, counts);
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
