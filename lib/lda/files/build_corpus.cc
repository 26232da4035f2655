#include "lib/lda/files/build_corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "formats/lda/matrix_market.h"
#include "formats/lda/word_ids.h"
#include "formats/lda/word_splitter.h"
#include "lib/lda/files/stop_words.h"
#include "lib/lda/files/word_counts.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

constexpr uint32_t kDropped = UINT32_MAX;

uint64_t LeastDocuments(const CorpusOptions& options, uint64_t documents) {
  constexpr uint64_t kSmallCorpus = 1000;
  if (options.min_df > 0) return options.min_df;
  return documents < kSmallCorpus ? 2 : 5;
}

// The words that pass the stop list and the limits on frequency.
std::vector<uint32_t> FilterWords(const WordCounts& counts, const data::WordTable& stop_words,
                                  const CorpusOptions& options, data::Observer& observer) {
  constexpr double kRounding = 1e-6;  // 0.29 * 100 is less than 29.
  const uint64_t least = LeastDocuments(options, counts.documents);
  const double most = options.max_df * (options.max_df <= 1 ? counts.documents : 1) + kRounding;
  formats::WordSplitter folder({.keep_digits = true, .min_length = 1});
  std::vector<uint32_t> kept;
  size_t rare = 0;
  size_t common = 0;
  for (uint32_t word = 0; word < counts.words.size(); ++word) {
    std::string_view spelling = counts.words[word];
    if (counts.document_frequencies[word] < least) {
      ++rare;
    } else if (counts.document_frequencies[word] > most) {
      ++common;
    } else if (stop_words.Find(folder.TakeWord(spelling)) == data::WordTable::kAbsent) {
      kept.push_back(word);
    }
  }
  const std::string totals = fmt::format(
      "of {} words in {} documents, {} are below --min-df {}, {} above --max-df {} and {} in "
      "--stop-words",
      counts.words.size(), counts.documents, rare, least, common, options.max_df,
      counts.words.size() - rare - common - kept.size());
  if (kept.empty()) throw std::runtime_error("no terms are left: " + totals);
  observer.Note(totals);
  return kept;
}

void KeepCommonest(const WordCounts& counts, size_t most, std::vector<uint32_t>& words) {
  const auto by_spelling = [&](uint32_t a, uint32_t b) {
    return counts.words[a] < counts.words[b];
  };
  std::sort(words.begin(), words.end(), by_spelling);
  if (words.size() <= most) return;
  std::stable_sort(words.begin(), words.end(), [&](uint32_t a, uint32_t b) {
    return counts.document_frequencies[a] > counts.document_frequencies[b];
  });
  words.resize(most);
  std::sort(words.begin(), words.end(), by_spelling);
}

struct Job {
  size_t block = 0;
  std::vector<WordCount> counts;
  std::string text;
  uint64_t documents = 0;  // That are not empty.

  void Format(std::span<const uint32_t> term_of) {
    for (WordCount& count : counts) count.word = term_of[count.word];
    std::erase_if(counts, [](const WordCount& count) { return count.word == kDropped; });
    text.clear();
    documents = 0;
    for (auto first = counts.begin(); first != counts.end(); ++documents) {
      const auto end = std::find_if(first, counts.end(), [&](const WordCount& count) {
        return count.document != first->document;
      });
      std::sort(first, end, [](const WordCount& a, const WordCount& b) { return a.word < b.word; });
      for (; first != end; ++first)
        formats::AppendEntry({first->document, first->word, static_cast<float>(first->count)},
                             text);
    }
  }
};

// Returns the number of documents that have any.
uint64_t WriteEntries(const WordCounts& counts, std::span<const uint32_t> term_of,
                      const formats::ByteSink& sink, parallel::ThreadPool& pool,
                      data::Observer& observer) {
  size_t next_block = 0;
  uint64_t documents = 0;
  const auto read = [&](Job& job) { return (job.block = next_block++) < counts.blocks(); };
  const auto format = [&](Job& job, int /*worker*/) {
    counts.ReadBlock(job.block, job.counts);
    job.Format(term_of);
  };
  const auto write = [&](Job& job) {
    sink(job.text);
    documents += job.documents;
    observer.Advance({.phase = "writing",
                      .done = documents,
                      .unit = "documents",
                      .fraction = (job.block + 1.0) / counts.blocks()});
  };
  parallel::RunPipeline<Job>(pool, {.read = read, .work = format, .write = write});
  return documents;
}

}  // namespace

void BuildCorpus(const TextInputs& inputs, const CorpusOptions& options, const CorpusSinks& sinks,
                 parallel::ThreadPool& pool, data::Observer& observer) {
  DocumentTextReader reader(inputs);
  const data::WordTable stop_words = ReadStopWords(options.stop_words, options.rules);
  const WordCounts counts = CountWords(reader, options.rules, sinks.ids, pool, observer);
  if (counts.words.size() == 0) throw std::runtime_error("no document has any words");
  std::vector<uint32_t> kept = FilterWords(counts, stop_words, options, observer);
  KeepCommonest(counts, options.max_terms, kept);

  formats::MatrixHeader header{.rows = counts.documents, .token_rules = options.rules};
  std::vector<uint32_t> term_of(counts.words.size(), kDropped);
  std::vector<std::string> words;
  std::vector<uint64_t> frequencies;
  for (const uint32_t word : kept) {
    term_of[word] = header.columns++;
    words.emplace_back(counts.words[word]);
    header.entries += frequencies.emplace_back(counts.document_frequencies[word]);
  }
  header.words_checksum = formats::WordsChecksum(words);
  sinks.dictionary(formats::FormatWordIds(counts.documents, words, frequencies));
  sinks.matrix(formats::FormatCoordinateHeader(header));
  const uint64_t empty =
      counts.documents - WriteEntries(counts, term_of, sinks.matrix, pool, observer);

  const std::string totals = fmt::format("{} terms; {} of {} documents have none of them",
                                         words.size(), empty, counts.documents);
  if (2 * empty > counts.documents) {
    observer.Warn(totals + "; lower --min-df, and put spaces between words if the script has none");
  } else {
    observer.Note(totals);
  }
}

}  // namespace latent::lda
