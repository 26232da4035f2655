#include "lib/lda/train.h"

#include <fmt/core.h>

#include <optional>
#include <utility>
#include <vector>

#include "formats/word_ids.h"
#include "lib/data/data_error.h"
#include "lib/data/read_corpus.h"
#include "lib/data/term_map.h"
#include "lib/data/vocabulary.h"
#include "lib/lda/kernels.h"
#include "lib/lda/online_trainer.h"
#include "lib/parallel/resources.h"

namespace latent::lda {
namespace {

void RequireRoomForModel(const data::MatrixReader& matrix, uint32_t topics) {
  matrix.RequireTermsWithinLimit();
  constexpr double kOtherBytesPerTerm = 48;  // Its total, its word and a cursor.
  parallel::RequireMemory(matrix.terms() * (RowSize(topics) * sizeof(float) + kOtherBytesPerTerm),
                          fmt::format("a model of {} topics by {} terms", topics, matrix.terms()));
}

void RequireFit(const data::MatrixReader& matrix, bool has_words, const formats::TopicModel& base,
                data::Observer& observer) {
  const auto rules = matrix.header().token_rules;
  if (rules && base.token_rules && rules != base.token_rules) {
    throw data::DataError(
        matrix.name(), fmt::format("it was cut into words with {}, but the model with {}",
                                   FormatTokenRules(*rules), FormatTokenRules(*base.token_rules)));
  }
  if (!has_words) return data::RequireSameTerms(matrix, base, observer);
  if (base.words.empty()) {
    throw data::DataError(matrix.name(),
                          "the model has no words to match --vocab with; leave it out");
  }
}

// The model's words, and then those of the corpus that it lacks.
std::vector<std::string> MergeWords(const formats::TopicModel& base, const data::Corpus& corpus,
                                    std::span<const std::string> column_words) {
  const data::TermIndex known(base.words);
  std::vector<std::string> words = base.words;
  for (size_t column = 0; column < column_words.size(); ++column) {
    const std::string& word = column_words[column];
    const bool is_used = !word.empty() && corpus.term_totals()[column] > 0;
    if (is_used && known.Find(word) == data::WordTable::kAbsent) words.push_back(word);
  }
  return words;
}

formats::TopicModel Continue(const formats::TopicModel& base, data::MatrixReader& matrix,
                             const std::optional<data::Vocabulary>& vocabulary,
                             TrainOptions options, parallel::ThreadPool& pool,
                             data::Observer& observer) {
  RequireFit(matrix, vocabulary.has_value(), base, observer);
  data::Corpus corpus = data::ReadCorpus(matrix, pool, observer);
  std::vector<std::string> words = base.words;
  if (vocabulary) {
    const std::vector<std::string> column_words = vocabulary->WordsOf(corpus, observer);
    words = MergeWords(base, corpus, column_words);
    observer.Note(fmt::format("{} new words", words.size() - base.terms));
    corpus = data::Renumber(corpus, column_words, data::TermIndex(words), words.size());
    if (corpus.documents() == 0) throw data::DataError(matrix.name(), "no document has any words");
  }
  corpus.Widen(base.terms);
  if (options.alpha.empty()) options.alpha = base.alpha;
  if (options.eta == 0) options.eta = base.eta;
  formats::TopicModel model = TrainOnline(corpus, options, pool, observer, &base);
  model.words = std::move(words);
  model.token_rules = base.token_rules;
  if (base.words_checksum)
    model.words_checksum =
        model.words.empty() ? base.words_checksum : formats::WordsChecksum(model.words);
  return model;
}

}  // namespace

formats::TopicModel Train(const CorpusFiles& files, const TrainOptions& options,
                          parallel::ThreadPool& pool, data::Observer& observer,
                          const formats::TopicModel* base) {
  data::MatrixReader matrix(files.matrix, files.transpose);
  std::optional<data::Vocabulary> vocabulary;
  if (!files.vocabulary.empty()) vocabulary.emplace(files.vocabulary, matrix);
  RequireRoomForModel(matrix, options.topics);
  if (base != nullptr) return Continue(*base, matrix, vocabulary, options, pool, observer);

  const data::Corpus corpus = data::ReadCorpus(matrix, pool, observer);
  std::vector<std::string> words;
  if (vocabulary) words = vocabulary->WordsOf(corpus, observer);
  formats::TopicModel model = TrainOnline(corpus, options, pool, observer);
  model.words = std::move(words);
  model.token_rules = matrix.header().token_rules;
  model.words_checksum = matrix.header().words_checksum;
  return model;
}

}  // namespace latent::lda
