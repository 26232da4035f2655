#include "lib/lda/text/text_corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <stdexcept>
#include <utility>

#include "formats/lda/stop_file.h"
#include "formats/lda/word_ids.h"
#include "formats/limits.h"
#include "lib/data/file_format.h"
#include "lib/data/open.h"
#include "lib/parallel/pipeline.h"
#include "lib/simd/rounding.h"

namespace latent::lda {
namespace {

constexpr uint32_t kAbsent = data::WordTable::kAbsent;

void AddStopWords(const std::string& source, std::vector<std::string>& entries) {
  if (source == "english" || source == "none") {
    entries.emplace_back(source == "english" ? kEnglishStopWords : kNoStopWords);
    return;
  }
  const std::string text =
      data::OpenText(source, io::Unconverted()).ReadAll(formats::kMaxTextFileBytes);
  const auto format = data::FormatOfName(source);
  const bool is_table = format == data::FileFormat::kCsv || format == data::FileFormat::kTsv;
  std::ranges::move(
      data::InFile(io::DisplayName(source), [&] { return formats::ParseStopFile(text, is_table); }),
      std::back_inserter(entries));
}

// The words, rules and stop list that the text is read with.
formats::TopicModel RulesFor(const CorpusOptions& options, const formats::TopicModel* base) {
  formats::TopicModel model =
      base != nullptr ? *base : formats::TopicModel{.token_rules = options.rules};
  if (options.tokenized && (base == nullptr || !base->token_rules)) {
    model.token_rules = formats::kTokenized;
    model.token_rules->min_length = options.rules.min_length;
  }
  if (options.tokenized && model.token_rules->splitting != formats::Splitting::kSpaces) {
    throw std::invalid_argument("--tokenized: the model's own words were not cut at spaces");
  }
  for (const std::string& source : options.stop_words) AddStopWords(source, model.stop_words);
  if (model.stop_words.empty()) model.stop_words = {kEnglishStopWords};
  return model;
}

// A word needs five documents of a large corpus, of which an update is only a part.
uint64_t DefaultMinDf(uint64_t documents, uint64_t earlier_documents) {
  constexpr uint64_t kSmallCorpus = 1000;
  if (documents < kSmallCorpus) return 2;
  return std::max<uint64_t>(2, simd::DivideUp(5 * documents, documents + earlier_documents));
}

}  // namespace

TextCorpus::TextCorpus(data::RecordReader& reader, const CorpusOptions& options,
                       const formats::TopicModel* model, const formats::ByteSink& ids,
                       const Workers& workers)
    : options_(options),
      workers_(workers),
      may_empty_documents_(options.min_df > 0 || model != nullptr) {
  const formats::TopicModel rules = RulesFor(options, model);
  const Lexicon lexicon(rules, /*tokenized=*/false);
  if (model != nullptr) {
    data::InFile(io::DisplayName(reader.inputs().paths.front()),
                 [&] { lexicon.RequireReachable(); });
  }
  const std::set<std::string>& stop_words = lexicon.stop_list().entries();
  if (stop_words.empty())
    throw std::runtime_error("no stop words; for none, say --stop-words none");
  counts_ = CountWords(reader, lexicon, ids, workers.pool, workers.observer);
  if (counts_.words.size() == 0) throw std::runtime_error("no document has any words");

  header_ = {.rows = counts_.documents,
             .token_rules = rules.token_rules,
             .stop_words = {stop_words.begin(), stop_words.end()}};
  term_of_.assign(counts_.words.size(), kAbsent);
  for (const std::string& word : rules.words) {
    if (!word.empty()) AddTerm(word);
  }
  for (const uint32_t word : FilterWords(lexicon, model)) AddTerm(counts_.words[word]);
  header_.words_checksum = formats::WordsChecksum(words_);
}

void TextCorpus::AddTerm(std::string_view word) {
  const uint32_t counted = counts_.words.Find(word);
  if (counted != kAbsent) term_of_[counted] = header_.columns;
  ++header_.columns;
  words_.emplace_back(word);
  frequencies_.push_back(counted == kAbsent ? 0 : counts_.document_frequencies[counted]);
  header_.entries += frequencies_.back();
}

// The new words that pass every filter, in the order of their bytes.
std::vector<uint32_t> TextCorpus::FilterWords(const Lexicon& lexicon,
                                              const formats::TopicModel* model) {
  const std::vector<uint64_t>& frequencies = counts_.document_frequencies;
  const uint64_t min_df =
      options_.min_df > 0
          ? options_.min_df
          : DefaultMinDf(counts_.documents, model != nullptr ? model->documents : 0);
  const bool has_stop_list = std::ranges::any_of(
      header_.stop_words, [](const std::string& entry) { return entry != kNoStopWords; });
  const double max_df = options_.max_df > 0                 ? options_.max_df
                        : has_stop_list || model != nullptr ? 1
                                                            : 0.5;
  constexpr double kRounding = 1e-6;  // 0.29 * 100 is less than 29.
  const double most = max_df * (max_df <= 1 ? counts_.documents : 1) + kRounding;

  formats::WordSplitter folder = lexicon.stop_list().MakeFolder();
  std::vector<uint32_t> kept;
  size_t too_short = 0;
  size_t stopped = 0;
  size_t rare = 0;
  std::vector<std::string> common;
  for (uint32_t word = 0; word < counts_.words.size(); ++word) {
    const std::string_view spelling = counts_.words[word];
    if (term_of_[word] != kAbsent) continue;
    if (formats::IsTooShort(spelling, lexicon.rules())) {
      ++too_short;
    } else if (lexicon.stop_list().HasWord(spelling, folder)) {
      ++stopped;
    } else if (frequencies[word] < min_df) {
      ++rare;
    } else if (frequencies[word] > most) {
      common.emplace_back(spelling);
    } else {
      kept.push_back(word);
    }
  }
  const auto by_spelling = [&](uint32_t a, uint32_t b) {
    return counts_.words[a] < counts_.words[b];
  };
  const size_t surplus = kept.size() - std::min<size_t>(kept.size(), options_.max_terms);
  std::ranges::nth_element(kept, kept.end() - surplus, [&](uint32_t a, uint32_t b) {
    return frequencies[a] != frequencies[b] ? frequencies[a] > frequencies[b] : by_spelling(a, b);
  });
  kept.resize(kept.size() - surplus);
  std::ranges::sort(kept, by_spelling);

  const std::string totals = fmt::format(
      "of {} words in {} documents, {} are below --min-df {}, {} above --max-df {}, {} in "
      "--stop-words, {} below --min-length and {} past --max-terms",
      counts_.words.size(), counts_.documents, rare, min_df, common.size(), max_df, stopped,
      too_short, surplus);
  if (kept.empty() && words_.empty()) throw std::runtime_error("no terms are left: " + totals);
  workers_.observer.Note(totals);
  header_.rare_words = rare + surplus;
  // An update must not take these for new words.
  std::ranges::sort(common);
  std::ranges::move(common, std::back_inserter(header_.stop_words));
  return kept;
}

void TextCorpus::Write(const formats::ByteSink& matrix, const formats::ByteSink& dictionary) const {
  struct Job {
    size_t block = 0;
    std::vector<WordCount> counts;
    std::string text;
    uint64_t with_words = 0;
    uint64_t with_terms = 0;
  };
  dictionary(formats::FormatDictionary(counts_.documents, words_, frequencies_));
  matrix(formats::FormatCoordinateHeader(header_));
  size_t next_block = 0;
  uint64_t with_words = 0;
  uint64_t with_terms = 0;
  const auto read = [&](Job& job) { return (job.block = next_block++) < counts_.blocks(); };
  const auto format = [&](Job& job, int /*worker*/) {
    job.with_words = counts_.ReadBlock(job.block, term_of_, job.counts);
    job.with_terms = 0;
    job.text.clear();
    for (uint32_t latest = kAbsent; const auto [document, term, count] : job.counts) {
      job.with_terms += std::exchange(latest, document) != document ? 1 : 0;
      formats::AppendEntry({document, term, static_cast<float>(count)}, job.text);
    }
  };
  const auto write = [&](Job& job) {
    matrix(job.text);
    with_words += job.with_words;
    with_terms += job.with_terms;
    workers_.observer.Advance({.phase = "writing",
                               .done = with_words,
                               .unit = "documents",
                               .fraction = (job.block + 1.0) / counts_.blocks()});
  };
  parallel::RunPipeline<Job>(workers_.pool, {.read = read, .work = format, .write = write});

  const std::string totals =
      fmt::format("{} terms; {} of {} documents have none of them", words_.size(),
                  counts_.documents - with_terms, counts_.documents);
  if (2 * with_terms < with_words && !may_empty_documents_) {
    throw std::runtime_error(totals + "; choose how rare a word may be with --min-df");
  }
  workers_.observer.Note(totals);
}

Corpus TextCorpus::Partition() const {
  const data::Interval rows = data::Shard{static_cast<uint32_t>(workers_.ranks.rank()),
                                          static_cast<uint32_t>(workers_.ranks.size())}
                                  .Of(counts_.documents);
  Corpus corpus(header_.columns);
  std::vector<WordCount> counts;
  std::vector<TermWeight> terms;
  for (size_t block = 0; block < counts_.blocks(); ++block) {
    counts_.ReadBlock(block, term_of_, counts);
    for (size_t i = 0; i < counts.size(); ++i) {
      const auto [document, term, count] = counts[i];
      terms.push_back({term, static_cast<float>(count)});
      if (i + 1 < counts.size() && counts[i + 1].document == document) continue;
      if (rows.Holds(document)) corpus.Append({document, terms});
      terms.clear();
    }
  }
  return corpus;
}

}  // namespace latent::lda
