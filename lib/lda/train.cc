#include "lib/lda/train.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "formats/lda/word_ids.h"
#include "lib/data/data_error.h"
#include "lib/lda/files/checkpoint_file.h"
#include "lib/lda/files/rank_warnings.h"
#include "lib/lda/files/vocabulary.h"
#include "lib/lda/gibbs/corpus_stats.h"
#include "lib/lda/gibbs/gpu/device.h"
#include "lib/lda/term_map.h"
#include "lib/lda/trainer.h"
#include "lib/lda/variational/kernels.h"
#include "lib/parallel/resources.h"

namespace latent::lda {
namespace {

void RequireRoomForModel(const MatrixReader& matrix, uint32_t topics) {
  constexpr double kOtherBytesPerTerm = 48;  // Its total, its word and a cursor.
  parallel::RequireMemory(matrix.terms() * (RowSize(topics) * sizeof(float) + kOtherBytesPerTerm),
                          fmt::format("a model of {} topics by {} terms", topics, matrix.terms()));
}

void RequireFit(const MatrixReader& matrix, bool has_words, const formats::TopicModel& base,
                data::Observer& observer) {
  const auto rules = matrix.header().token_rules;
  if (rules && base.token_rules && rules != base.token_rules) {
    throw data::DataError(
        matrix.name(), fmt::format("it was cut into words with {}, but the model with {}",
                                   FormatTokenRules(*rules), FormatTokenRules(*base.token_rules)));
  }
  if (!has_words) return RequireSameTerms(matrix, base, observer);
  if (base.words.empty()) {
    throw data::DataError(matrix.name(),
                          "the model has no words to match --vocab with; leave it out");
  }
}

// The model's words, and then those of the corpus that it lacks.
std::vector<std::string> MergeWords(const formats::TopicModel& base,
                                    std::span<const double> column_totals,
                                    std::span<const std::string> column_words) {
  const TermIndex known(base.words);
  std::vector<std::string> words = base.words;
  for (size_t column = 0; column < column_words.size(); ++column) {
    const std::string& word = column_words[column];
    const bool is_used = !word.empty() && column_totals[column] > 0;
    if (is_used && known.Find(word) == data::WordTable::kAbsent) words.push_back(word);
  }
  return words;
}

// Each rank opens its own copy, and arrays of different sizes cannot be summed.
void RequireSameOnAllRanks(const std::optional<Vocabulary>& vocabulary,
                           const formats::TopicModel* base, parallel::Ranks& ranks) {
  if (ranks.size() == 1) return;
  const auto require = [&](uint32_t checksum, const char* flag) {
    if (std::ranges::count(ranks.EachOf(checksum), checksum) == ranks.size()) return;
    throw std::runtime_error(
        fmt::format("{}: the ranks see different files under this name", flag));
  };
  require(vocabulary ? vocabulary->checksum() : 0, "--vocab");
  require(base != nullptr ? formats::Checksum(formats::AsBytes(base->counts)) : 0, "--update");
}

formats::TopicModel Run(const TrainingJob& job) {
  CheckpointFile checkpoints(job);
  return TrainTopics(job, checkpoints);
}

formats::TopicModel Continue(const formats::TopicModel& base, Corpus corpus,
                             const std::optional<Vocabulary>& vocabulary, TrainOptions options,
                             const Workers& workers) {
  std::vector<std::string> words = base.words;
  if (vocabulary) {
    const std::vector<double> totals = SumTermTotals(corpus, workers.ranks);
    const std::vector<std::string> column_words = vocabulary->WordsOf(totals, workers.observer);
    words = MergeWords(base, totals, column_words);
    workers.observer.Note(fmt::format("{} new words", words.size() - base.terms));
    corpus = Renumber(corpus, column_words, TermIndex(words), words.size());
  }
  corpus.Widen(base.terms);
  if (options.alpha.empty()) options.alpha = base.alpha;
  if (options.eta == 0) options.eta = base.eta;
  formats::TopicModel model = Run(TrainingJob(corpus, options, workers, &base));
  model.documents += base.documents;
  model.updates += base.updates;
  model.words = std::move(words);
  model.token_rules = base.token_rules;
  if (base.words_checksum) {
    model.words_checksum =
        model.words.empty() ? base.words_checksum : formats::WordsChecksum(model.words);
  }
  return model;
}

}  // namespace

formats::TopicModel Train(const CorpusFiles& files, const TrainOptions& options,
                          const Workers& workers, const formats::TopicModel* base) {
  if (options.device == DeviceKind::kCuda) gibbs::OpenCudaDevice();  // Fails before the long wait.
  std::optional<Vocabulary> vocabulary;
  if (!files.vocabulary.empty()) vocabulary.emplace(files.vocabulary);
  RequireSameOnAllRanks(vocabulary, base, workers.ranks);
  RankWarnings reading(workers.observer, workers.ranks);
  const auto check_header = [&](const MatrixReader& matrix) {
    if (vocabulary) {
      vocabulary->RequireFit(matrix);
    } else {
      matrix.RequireTermsWithinLimit(base != nullptr ? base->terms : 0);
    }
    RequireRoomForModel(matrix, options.topics);
    if (base != nullptr) RequireFit(matrix, vocabulary.has_value(), *base, reading);
  };
  const auto check_entries = [&](const Corpus& corpus, const std::string& name) {
    if (options.algorithm == Algorithm::kGibbs) gibbs::RequireWholeCounts(corpus, name);
  };
  CorpusPartition share =
      ReadPartition(files, {check_header, check_entries}, {workers.pool, reading, workers.ranks});
  reading.Collect();
  if (base != nullptr)
    return Continue(*base, std::move(share.corpus), vocabulary, options, workers);

  const TrainingJob job(share.corpus, options, workers);
  std::vector<std::string> words;
  if (vocabulary) words = vocabulary->WordsOf(job.term_totals, workers.observer);
  formats::TopicModel model = Run(job);
  model.words = std::move(words);
  model.token_rules = share.header.token_rules;
  model.words_checksum = share.header.words_checksum;
  return model;
}

}  // namespace latent::lda
