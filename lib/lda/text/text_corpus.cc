#include "lib/lda/text/text_corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <set>
#include <utility>

#include "formats/lda/matrix_entries.h"
#include "formats/lda/word_ids.h"
#include "formats/remedy.h"
#include "lib/lda/text/conflation.h"
#include "lib/lda/text/phrases.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

constexpr uint64_t kMaxRareEntries = 100'000;

// Halves the items around their median a few times, and then sorts the parts side by side.
template <class Item, class Less>
void Sort(std::vector<Item>& items, const Less& less, parallel::ThreadPool& pool) {
  constexpr size_t kParts = 8;
  for (size_t parts = 1; parts <= kParts; parts *= 2) {
    pool.For(parts, [&](size_t part, int /*worker*/) {
      const auto at = [&](size_t half) {
        return items.begin() + items.size() * (2 * part + half) / (2 * parts);
      };
      parts == kParts ? std::sort(at(0), at(2), less) : std::nth_element(at(0), at(1), at(2), less);
    });
  }
}

uint64_t DefaultMinDf(uint64_t documents) {
  constexpr uint64_t kSmallCorpus = 1000;
  return documents < kSmallCorpus ? 2 : 5;
}

}  // namespace

TextCorpus::TextCorpus(const CorpusOptions& options, const formats::TopicModel* base,
                       data::Context& context)
    : options_(options),
      context_(context),
      rules_(RulesFor(options, base)),
      lexicon_(rules_),
      counts_(context.temp_dir) {
  if (base != nullptr) lexicon_.RequireReachable();
  const std::set<std::string>& stop_words = lexicon_.stop_list().entries();
  if (stop_words.empty())
    throw formats::JobError("no stop words", "for none, say --stop-words none");
  header_ = {.token_rules = rules_.token_rules,
             .stop_words = {stop_words.begin(), stop_words.end()},
             .phrases = rules_.phrases,
             .flags = FlagsOf(options),
             .waiting = {static_cast<uint32_t>(std::min<uint64_t>(options.min_df, UINT32_MAX))}};
}

void TextCorpus::AddTexts(const TextBlocks& texts) {
  if (options_.phrases) {
    header_.phrases = rules_.phrases = FindPhrases(texts, lexicon_, options_.min_npmi, context_);
    lexicon_ = Lexicon(rules_);
    context_.observer().Note(fmt::format("{} phrases", rules_.phrases.size()));
  }
  struct Job {
    size_t index = 0;
    WordBlock block;
  };
  size_t next = 0;
  const auto read = [&](Job& job) { return (job.index = next++) < texts.count; };
  const auto count = [&](Job& job, int /*worker*/) {
    job.block.Clear();
    Tokenizer tokenizer(lexicon_);
    texts.for_each(job.index, [&](std::string_view text) { job.block.AddText(text, tokenizer); });
    counts_.words.Add(job.block);
  };
  const auto merge = [&](Job& job) {
    counts_.Append(job.block);
    context_.observer().Advance(
        {.phase = "counting", .done = counts_.documents, .unit = "documents"});
  };
  parallel::RunPipeline<Job>(context_.pool(), {.read = read, .work = count, .write = merge});
}

void TextCorpus::AddMatrix(const NamedCorpus& matrix) {
  std::vector<formats::RareEntry> entries;
  for (std::string_view rest = matrix.header.rare_entries; !rest.empty();)
    entries.push_back(formats::TakeRareEntry(rest));
  matrix.corpus.ForEach([&](const Document& document) {
    for (const auto [term, weight] : document.terms)
      entries.push_back({document.row, static_cast<uint32_t>(weight), matrix.words[term]});
  });
  std::ranges::stable_sort(entries, {}, &formats::RareEntry::row);
  WordBlock block;
  for (const auto& [row, count, word] : entries) block.AddWord(row, word, count);
  block.documents = matrix.header.rows;
  counts_.words.Add(block);
  counts_.Append(block);
}

DroppedWords TextCorpus::ChooseTerms() {
  if (counts_.words.size() == 0) throw formats::NoData("no document has any words");
  if (lexicon_.rules().stem) counts_ = Conflate(counts_, lexicon_, context_);
  header_.rows = counts_.documents;
  term_of_.assign(counts_.words.limit(), kAbsent);
  std::ranges::copy_if(rules_.words, std::back_inserter(words_),
                       [](const std::string& word) { return !word.empty(); });
  AddTerms(words_.size(), [&](size_t term) { return counts_.words.Find(words_[term]); });
  DroppedWords dropped{.min_df = options_.min_df, .max_df = options_.max_df};
  if (dropped.min_df == 0) dropped.min_df = rules_.waiting.min_df;
  if (dropped.min_df == 0) dropped.min_df = DefaultMinDf(counts_.documents + rules_.documents);
  if (dropped.max_df == 0) {
    dropped.max_df =
        words_.empty() && header_.stop_words == std::vector<std::string>{kNoStopWords} ? 0.5 : 1;
  }
  const std::vector<uint32_t> kept = FilterWords(dropped);
  const size_t known = words_.size();
  AddTerms(kept.size(), [&](size_t term) {
    words_[term] = counts_.words[kept[term - known]];
    return kept[term - known];
  });
  header_.columns = words_.size();
  for (const uint64_t frequency : frequencies_) {
    // A term that is in every document has a tf-idf of 0.
    if (!lexicon_.rules().tfidf || frequency < counts_.documents) header_.entries += frequency;
  }
  header_.words_checksum = formats::WordsChecksum(words_);
  header_.rare_words = dropped.rare + dropped.surplus;
  if (options_.min_df > 0 || dropped.surplus > 0 || !rules_.words.empty() || lexicon_.rules().tfidf)
    rare_entries_ = 0;
  return dropped;
}

// `word_of` gives a term's number among the counted words, or kAbsent. Threads call it at once.
void TextCorpus::AddTerms(size_t count, const std::function<uint32_t(size_t term)>& word_of) {
  const size_t first = frequencies_.size();
  words_.resize(first + count);
  frequencies_.resize(first + count);
  std::vector<uint32_t> counted(count);
  context_.pool().ForRanges(count, 2048, [&](size_t i) {
    counted[i] = word_of(first + i);
    if (counted[i] != kAbsent) frequencies_[first + i] = counts_.words.Frequency(counted[i]);
  });
  for (size_t i = 0; i < count; ++i) {
    if (counted[i] != kAbsent) term_of_[counted[i]] = first + i;
  }
}

// Sorts the words of one shard by the first filter that drops them.
TextCorpus::Sifted TextCorpus::Sift(uint32_t shard, const DroppedWords& limits,
                                    const WaitingList& waiting) {
  constexpr double kRounding = 1e-6;  // 0.29 * 100 is less than 29.
  const double most = limits.max_df * (limits.max_df <= 1 ? counts_.documents : 1) + kRounding;
  formats::WordSplitter folder = lexicon_.stop_list().MakeFolder();
  WordKeys keys(rules_.token_rules);
  const auto earlier = [&](std::string_view word) {
    return waiting.empty() ? 0 : waiting.DocumentsOf(keys.Of(word));
  };
  Sifted sifted;
  counts_.words.ForEachInShard(shard, [&](uint32_t word) {
    if (term_of_[word] != kAbsent) return;
    const std::string_view spelling = counts_.words[word];
    const uint64_t frequency = counts_.words.Frequency(word);
    if (formats::IsTooShort(spelling, lexicon_.rules())) {
      ++sifted.dropped.too_short;
    } else if (lexicon_.stop_list().HasWord(spelling, folder)) {
      ++sifted.dropped.stopped;
    } else if (frequency + earlier(spelling) < limits.min_df) {
      sifted.rare.push_back(word);
      sifted.rare_entries += frequency;
    } else if (frequency > most) {
      sifted.common.emplace_back(spelling);
    } else {
      sifted.kept.push_back({__builtin_bswap64(formats::HashedString::Load(spelling)), word,
                             static_cast<uint32_t>(frequency)});
    }
  });
  return sifted;
}

// The new words that pass every filter, in the order of their bytes.
std::vector<uint32_t> TextCorpus::FilterWords(DroppedWords& dropped) {
  const WaitingList waiting(rules_.waiting);
  std::vector<Sifted> shards(WordTable::kShards);
  context_.pool().For(shards.size(),
                      [&](size_t i, int /*worker*/) { shards[i] = Sift(i, dropped, waiting); });
  std::vector<Candidate> kept;
  std::vector<std::string> common;
  for (const Sifted& shard : shards) {
    dropped.too_short += shard.dropped.too_short;
    dropped.stopped += shard.dropped.stopped;
    dropped.rare += shard.rare.size();
    rare_entries_ += shard.rare_entries;
    rare_.insert(rare_.end(), shard.rare.begin(), shard.rare.end());
    kept.insert(kept.end(), shard.kept.begin(), shard.kept.end());
    common.insert(common.end(), shard.common.begin(), shard.common.end());
  }
  const auto by_spelling = [&](const Candidate& a, const Candidate& b) {
    return a.head != b.head ? a.head < b.head : counts_.words[a.word] < counts_.words[b.word];
  };
  dropped.surplus = kept.size() - std::min<size_t>(kept.size(), options_.max_terms);
  std::ranges::nth_element(kept, kept.end() - dropped.surplus, [&](const auto& a, const auto& b) {
    return a.frequency != b.frequency ? a.frequency > b.frequency : by_spelling(a, b);
  });
  for (const Candidate& surplus : std::span(kept).last(dropped.surplus))
    rare_.push_back(surplus.word);
  kept.resize(kept.size() - dropped.surplus);
  Sort(kept, by_spelling, context_.pool());

  dropped.common = common.size();
  // An update must not take these for new words.
  std::ranges::sort(common);
  header_.stop_words.insert(header_.stop_words.end(), common.begin(), common.end());
  std::vector<uint32_t> words(kept.size());
  std::ranges::transform(kept, words.begin(), &Candidate::word);
  return words;
}

formats::MatrixHeader TextCorpus::HeaderWithWaitingWords() const {
  std::vector<formats::WaitingWord> words;
  words.reserve(rare_.size());
  WordKeys keys(rules_.token_rules);
  for (const uint32_t word : rare_)
    words.push_back(
        {keys.Of(counts_.words[word]), static_cast<uint32_t>(counts_.words.Frequency(word))});
  formats::MatrixHeader header = header_;
  header.waiting.words = Shortlist(std::move(words));
  return header;
}

// The matrix may be for an update, whose model knows words that are rare here. Their entries are
// listed unless the user chose to drop them, or there are more than a batch of new documents has.
formats::MatrixHeader TextCorpus::HeaderWithRareEntries() const {
  formats::MatrixHeader header = header_;
  std::vector<bool> is_rare(counts_.words.limit());
  for (const uint32_t word : rare_) is_rare[word] = true;
  std::vector<WordCount> counts;
  for (size_t block = 0; block < counts_.spool.blocks(); ++block) {
    counts_.ReadBlock(block, counts);
    for (const auto [document, word, count] : counts) {
      if (term_of_[word] != kAbsent) header.tokens += count;
      if (is_rare[word])
        formats::AppendRareEntry({document, count, counts_.words[word]}, header.rare_entries);
    }
  }
  return header;
}

void TextCorpus::Write(const formats::ByteSink& matrix, const formats::ByteSink& dictionary) const {
  struct Job {
    size_t block = 0;
    std::vector<WordCount> counts;
    std::string text;
    uint64_t with_words = 0;
    uint64_t with_terms = 0;
  };
  // Without a base, a long list of waiting words is not worth its time and room.
  const bool lists_entries = rare_entries_ > 0 && rare_entries_ <= kMaxRareEntries;
  const bool lists_words =
      !rules_.words.empty() || (rare_.size() <= kMaxRareEntries && !lexicon_.rules().tfidf);
  matrix(formats::FormatCoordinateHeader(lists_entries ? HeaderWithRareEntries()
                                         : lists_words ? HeaderWithWaitingWords()
                                                       : header_));
  size_t next_block = 0;
  uint64_t with_words = 0;
  uint64_t with_terms = 0;
  const auto read = [&](Job& job) { return (job.block = next_block++) < counts_.spool.blocks(); };
  const auto format = [&](Job& job, int /*worker*/) {
    if (job.block == 0)
      dictionary(formats::FormatDictionary(counts_.documents, words_, frequencies_));
    job.with_words = counts_.ReadBlock(job.block, term_of_, job.counts);
    job.with_terms = 0;
    job.text.clear();
    for (uint32_t latest = kAbsent; const auto [document, term, count] : job.counts) {
      job.with_terms += std::exchange(latest, document) != document ? 1 : 0;
      if (!lexicon_.rules().tfidf)
        formats::AppendEntry({document, term, static_cast<float>(count)}, job.text);
    }
    if (lexicon_.rules().tfidf) AppendWeighted(job.counts, job.text);
  };
  const auto write = [&](Job& job) {
    matrix(job.text);
    with_words += job.with_words;
    with_terms += job.with_terms;
    context_.observer().Advance({.phase = "writing",
                                 .done = with_words,
                                 .unit = "documents",
                                 .fraction = (job.block + 1.0) / counts_.spool.blocks()});
  };
  parallel::RunPipeline<Job>(context_.pool(), {.read = read, .work = format, .write = write});

  RequireFewEmptied(with_words, with_terms);
}

// gensim's weights: count * log2(documents / frequency), with each document scaled to length 1.
void TextCorpus::AppendWeighted(std::span<const WordCount> counts, std::string& text) const {
  std::vector<double> weights;
  for (; !counts.empty(); counts = counts.subspan(weights.size())) {
    weights.clear();
    for (const auto [document, term, count] : counts) {
      if (document != counts.front().document) break;
      weights.push_back(count * std::log2(1.0 * counts_.documents / frequencies_[term]));
    }
    const double length =
        std::sqrt(std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0));
    for (size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] > 0)
        formats::AppendEntry(
            {counts[i].document, counts[i].word, static_cast<float>(weights[i] / length)}, text);
    }
  }
}

NamedCorpus TextCorpus::Partition(const parallel::Ranks& ranks) const {
  const uint64_t begin = uint64_t{counts_.documents} * ranks.rank() / ranks.size();
  const uint64_t end = uint64_t{counts_.documents} * (ranks.rank() + 1) / ranks.size();
  Corpus corpus(header_.columns, context_.temp_dir);
  std::vector<WordCount> counts;
  std::vector<TermWeight> terms;
  uint64_t with_words = 0;
  uint64_t with_terms = 0;
  for (size_t block = 0; block < counts_.spool.blocks(); ++block) {
    with_words += counts_.ReadBlock(block, term_of_, counts);
    for (size_t i = 0; i < counts.size(); ++i) {
      const auto [document, term, count] = counts[i];
      terms.push_back({term, static_cast<float>(count)});
      if (i + 1 < counts.size() && counts[i + 1].document == document) continue;
      if (document >= begin && document < end) corpus.Append({document, terms});
      terms.clear();
      ++with_terms;
    }
  }
  if (rules_.words.empty()) RequireFewEmptied(with_words, with_terms);
  return {std::move(corpus), words_, HeaderWithWaitingWords(), options_.tokenized};
}

void TextCorpus::RequireFewEmptied(uint64_t with_words, uint64_t with_terms) const {
  const std::string totals =
      fmt::format("{} terms; {} of {} documents have none of them", words_.size(),
                  counts_.documents - with_terms, counts_.documents);
  if (2 * with_terms < with_words && options_.min_df == 0 && rules_.words.empty()) {
    throw formats::JobError(totals, "choose how rare a word may be with --min-df");
  }
  context_.observer().Note(totals);
}

}  // namespace latent::lda
