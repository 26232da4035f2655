// The topic model file, whichever algorithm trained it. docs/formats.md lists its sections.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/bytes.h"
#include "formats/lda/token_rules.h"
#include "formats/lda/waiting_words.h"
#include "formats/provenance.h"

namespace latent::formats {

// Identifies documents that a model was trained on, by the terms that it had afterwards.
struct CorpusChecksum {
  uint64_t terms;
  uint64_t sum;
};

// The words towards which the first topics lean.
struct SeedWords {
  std::vector<std::vector<std::string>> of_topics;  // As they were typed, without any tab.
  double weight = 0;                                // A factor on their prior.
};

// Topic k gives term w a probability proportional to CountsOf(w)[k] + eta.
struct TopicModel {
  uint32_t topics = 0;
  uint32_t terms = 0;
  uint64_t documents = 0;  // The training documents that were not empty.
  uint64_t updates = 0;    // Steps of training so far.
  double eta = 0;
  std::vector<float> alpha;                // The prior of a document, for each topic.
  std::span<const float> counts;           // Tokens expected in the corpus, terms by topics.
  std::vector<std::string> words;          // None, or one for each term. An empty one is unknown.
  std::optional<TokenRules> token_rules;   // None if the dictionary came from another program.
  std::vector<std::string> stop_words;     // As its corpus recorded them.
  std::vector<std::string> phrases;        // Likewise.
  std::optional<uint32_t> words_checksum;  // Identifies the terms, even without words.
  std::vector<CorpusChecksum> corpora;     // One for each run of training; none in version 1.
  std::vector<std::string> names;          // None, or one for each topic, which may be empty.
  SeedWords seeds;
  WaitingWords waiting;
  std::vector<Provenance> history;      // Of the last runs among those of `corpora`.
  std::shared_ptr<const void> storage;  // Keeps `counts` alive.

  std::span<const float> CountsOf(size_t term) const {
    return counts.subspan(term * topics, topics);
  }
  std::string_view NameOf(size_t topic) const {
    return names.empty() ? std::string_view() : names[topic];
  }
};

// No word or name may hold a line feed. The file has the lowest version that can hold the model.
void WriteTopicModel(const TopicModel& model, const ByteSink& sink);

// The HexChecksum of that file, by which a later model names its parent.
std::string FileChecksum(const TopicModel& model);

// The result's `counts` point into `bytes`, which start on an 8-byte boundary.
TopicModel ParseTopicModel(std::string_view bytes);

}  // namespace latent::formats
