#include "lib/lda/train.h"

#include <fmt/core.h>

#include <optional>
#include <utility>
#include <vector>

#include "lib/data/data_error.h"
#include "lib/data/read_corpus.h"
#include "lib/data/vocabulary.h"
#include "lib/lda/kernels.h"
#include "lib/lda/online_trainer.h"
#include "lib/parallel/resources.h"

namespace latent::lda {
namespace {

void RequireRoomForModel(const data::MatrixReader& matrix, uint32_t topics) {
  if (matrix.terms() > formats::kMostTerms) {
    throw data::DataError(matrix.name(), fmt::format("{} terms are more than the limit of {}",
                                                     matrix.terms(), formats::kMostTerms));
  }
  constexpr double kOtherBytesPerTerm = 48;  // Its total, its word and a cursor.
  parallel::RequireMemory(matrix.terms() * (RowSize(topics) * sizeof(float) + kOtherBytesPerTerm),
                          fmt::format("a model of {} topics by {} terms", topics, matrix.terms()));
}

}  // namespace

formats::TopicModel Train(const CorpusFiles& files, const TrainOptions& options,
                          parallel::ThreadPool& pool, data::Observer& observer) {
  data::MatrixReader matrix(files.matrix, files.transpose);
  std::optional<data::Vocabulary> vocabulary;
  if (!files.vocabulary.empty()) vocabulary.emplace(files.vocabulary, matrix);
  RequireRoomForModel(matrix, options.topics);

  const data::Corpus corpus = data::ReadCorpus(matrix, pool, observer);
  std::vector<std::string> words;
  if (vocabulary) words = vocabulary->WordsOf(corpus, observer);
  formats::TopicModel model = TrainOnline(corpus, options, pool, observer);
  model.words = std::move(words);
  return model;
}

}  // namespace latent::lda
