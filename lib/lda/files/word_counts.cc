#include "lib/lda/files/word_counts.h"

#include <fmt/format.h>

#include <stdexcept>
#include <string>

#include "formats/lda/word_splitter.h"
#include "formats/tsv.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

// Numbers its documents and words by itself, so that workers share nothing.
class Block {
 public:
  TextBlock text;
  data::ErrorCounter skipped;
  std::string ids;

  void Count(const DocumentTextReader& reader, const formats::TokenRules& rules) {
    ids.clear();
    documents_ = 0;
    words_.Clear();
    latest_.clear();
    counts_.clear();
    formats::WordSplitter tokeniser(rules);
    skipped = reader.Parse(text, [&](const DocumentId& id, std::string_view rest) {
      formats::AppendTsvField(ids, id.text);
      ids += '\n';
      for (std::string_view word; !(word = tokeniser.TakeWord(rest)).empty();) Add(word);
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

void WordCounts::ReadBlock(size_t index, std::vector<WordCount>& counts) const {
  const size_t bytes = block_starts[index + 1] - block_starts[index];
  counts.resize(bytes / sizeof(WordCount));
  if (bytes > 0) spool.ReadArrayAt(block_starts[index], std::span(counts));
}

WordCounts CountWords(DocumentTextReader& reader, const formats::TokenRules& rules,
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
                      .fraction = block.text.lines.fraction});
  };
  parallel::RunPipeline<Block>(
      pool, {.read = [&](Block& block) { return reader.Next(block.text); },
             .work = [&](Block& block, int /*worker*/) { block.Count(reader, rules); },
             .write = merge});
  skipped.Report(observer, DocumentTextReader::kSkippedSummary);
  return all;
}

}  // namespace latent::lda
