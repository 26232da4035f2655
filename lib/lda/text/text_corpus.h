// Makes a corpus from text: counting its words, and choosing its terms.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/bytes.h"
#include "formats/lda/matrix_header.h"
#include "formats/lda/topic_model.h"
#include "lib/data/context.h"
#include "lib/lda/term_map.h"
#include "lib/lda/text/corpus_options.h"
#include "lib/lda/text/text_blocks.h"
#include "lib/lda/text/waiting_list.h"
#include "lib/lda/text/word_counts.h"
#include "lib/parallel/ranks.h"

namespace latent::lda {

// How many distinct words each filter dropped, and the limits that it applied.
struct DroppedWords {
  uint64_t min_df = 0;
  double max_df = 0;
  size_t rare = 0;
  size_t common = 0;
  size_t stopped = 0;
  size_t too_short = 0;
  size_t surplus = 0;
};

// Add documents, choose the terms, and then take the corpus, which is the same at any thread count.
class TextCorpus {
 public:
  // With a `base` to update, its rules and stop list hold, and all its words are the first terms:
  // the options then only choose among new words, whose documents add to those in its waiting list.
  // Throws an OptionError for bad options, and a FormatError if text cannot give the words of the
  // base.
  TextCorpus(const CorpusOptions& options, const formats::TopicModel* base, data::Context& context);

  const Lexicon& lexicon() const { return lexicon_; }
  WordCounts& counts() { return counts_; }
  // Any phrases are found in these texts, which are then the only ones.
  void AddTexts(const TextBlocks& texts);
  // Adds the documents of a matrix that Write made, with the rare entries that its header lists.
  void AddMatrix(const NamedCorpus& matrix);

  // New terms are numbered in the order of their bytes. There may be none.
  DroppedWords ChooseTerms();
  const std::vector<std::string>& words() const { return words_; }

  // Both throw if the default min_df has emptied most of the documents.
  void Write(const formats::ByteSink& matrix, const formats::ByteSink& dictionary) const;
  NamedCorpus Partition(const parallel::Ranks& ranks = parallel::Alone()) const;

 private:
  struct Candidate {
    uint64_t head;  // Its first bytes, as a number that sorts as they do.
    uint32_t word;
    uint32_t frequency;
  };
  struct Sifted {
    DroppedWords dropped;
    std::vector<Candidate> kept;
    std::vector<uint32_t> rare;
    uint64_t rare_entries = 0;
    std::vector<std::string> common;
  };

  Sifted Sift(uint32_t shard, const DroppedWords& limits, const WaitingList& waiting);
  std::vector<uint32_t> FilterWords(DroppedWords& dropped);
  void AddTerms(size_t count, const std::function<uint32_t(size_t term)>& word_of);
  formats::MatrixHeader HeaderWithWaitingWords() const;
  formats::MatrixHeader HeaderWithRareEntries() const;
  void AppendWeighted(std::span<const WordCount> counts, std::string& text) const;
  void RequireFewEmptied(uint64_t with_words, uint64_t with_terms) const;

  CorpusOptions options_;
  data::Context& context_;
  formats::TopicModel rules_;
  Lexicon lexicon_;
  WordCounts counts_;
  formats::MatrixHeader header_;
  std::vector<std::string> words_;
  std::vector<uint64_t> frequencies_;
  std::vector<uint32_t> term_of_;  // For each counted word.
  std::vector<uint32_t> rare_;     // The counted words that min_df or max_terms dropped.
  uint64_t rare_entries_ = 0;      // Of those words, if a header may list them.
};

}  // namespace latent::lda
