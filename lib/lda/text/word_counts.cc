#include "lib/lda/text/word_counts.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "formats/format_error.h"
#include "formats/tsv.h"
#include "lib/lda/files/matrix_reader.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

// A block numbers its own documents and words, so that workers share nothing.
class Block {
 public:
  data::RecordBlock records;
  data::ErrorCounter skipped;
  std::string ids;

  void Count(const data::RecordReader& reader, const Lexicon& lexicon) {
    ids.clear();
    documents_ = 0;
    words_.Clear();
    latest_.clear();
    counts_.clear();
    RequireProse(records, reader.inputs());
    Tokenizer tokenizer(lexicon);
    const bool needs_spaces = lexicon.rules().splitting != formats::Splitting::kSpaces;
    skipped = reader.MakeParser().Parse(records, [&](const data::Record& record) {
      std::string_view rest = record.text;
      if (needs_spaces && formats::IsUnsegmented(rest)) {
        throw formats::FormatError(
            "the text has no spaces between its words; split it with a segmenter such as jieba or "
            "MeCab, and add --tokenized");
      }
      formats::AppendTsvField(
          ids, record.id.type == data::Field::Type::kString ? record.id.text : record.id.raw);
      ids += '\n';
      for (std::string_view word; !(word = tokenizer.TakeWord(rest)).empty();) Add(word);
      ++documents_;
    });
  }

  void MergeInto(WordCounts& all) {
    if (documents_ > UINT32_MAX - all.documents) {
      throw std::runtime_error(fmt::format("more documents than the limit of {}", UINT32_MAX));
    }
    std::vector<uint32_t> numbers(words_.size());
    for (uint32_t word = 0; word < words_.size(); ++word)
      numbers[word] = all.words.Add(words_[word]);
    all.document_frequencies.resize(all.words.size());
    for (WordCount& count : counts_) {
      count.document += all.documents;
      count.word = numbers[count.word];
      ++all.document_frequencies[count.word];
    }
    all.documents += documents_;
    all.spool.Append(formats::AsBytes(std::span(counts_)));
    all.block_starts.push_back(all.spool.size());
  }

 private:
  void Add(std::string_view spelling) {
    const uint32_t word = words_.Add(spelling);
    const bool is_new = word == latest_.size();
    if (is_new) latest_.emplace_back();
    if (is_new || counts_[latest_[word]].document != documents_) {
      latest_[word] = counts_.size();
      counts_.push_back({documents_, word, 0});
    }
    ++counts_[latest_[word]].count;
  }

  uint32_t documents_ = 0;
  data::WordTable words_;
  std::vector<size_t> latest_;  // The place in `counts_` of each word's last record.
  std::vector<WordCount> counts_;
};

}  // namespace

uint64_t WordCounts::ReadBlock(size_t index, std::span<const uint32_t> term_of,
                               std::vector<WordCount>& counts) const {
  const size_t bytes = block_starts[index + 1] - block_starts[index];
  counts.resize(bytes / sizeof(WordCount));
  if (bytes > 0) spool.ReadArrayAt(block_starts[index], std::span(counts));
  uint64_t with_words = 0;
  auto kept = counts.begin();
  for (auto count = counts.begin(); count != counts.end(); ++with_words) {
    const auto first = kept;
    for (const uint32_t document = count->document;
         count != counts.end() && count->document == document; ++count) {
      const uint32_t term = term_of[count->word];
      if (term != data::WordTable::kAbsent) *kept++ = {document, term, count->count};
    }
    std::sort(first, kept, [](const WordCount& a, const WordCount& b) { return a.word < b.word; });
  }
  counts.erase(kept, counts.end());
  return with_words;
}

WordCounts CountWords(data::RecordReader& reader, const Lexicon& lexicon,
                      const formats::ByteSink& ids, parallel::ThreadPool& pool,
                      data::Observer& observer) {
  WordCounts all;
  data::ErrorCounter skipped;
  const auto merge = [&](Block& block) {
    block.MergeInto(all);
    ids(block.ids);
    skipped.Merge(block.skipped);
    observer.Advance({.phase = "counting",
                      .done = all.documents,
                      .unit = "documents",
                      .fraction = block.records.lines.fraction});
  };
  parallel::RunPipeline<Block>(
      pool, {.read = [&](Block& block) { return reader.Next(block.records); },
             .work = [&](Block& block, int /*worker*/) { block.Count(reader, lexicon); },
             .write = merge});
  skipped.Conclude(reader.inputs().errors, observer);
  return all;
}

}  // namespace latent::lda
