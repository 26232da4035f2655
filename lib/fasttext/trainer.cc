#include "lib/fasttext/trainer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/text.h"
#include "formats/word_vectors.h"
#include "lib/data/data_error.h"
#include "lib/fasttext/descent.h"
#include "lib/fasttext/random.h"
#include "lib/io/input.h"
#include "lib/parallel/resources.h"

namespace latent::fasttext {
namespace {

void CheckVocabulary(const formats::FastTextModel& model, const TrainOptions& options,
                     const std::string& file) {
  if (model.training_tokens == 0) throw data::DataError(file, "is empty");
  if (model.labels.empty() && options.min_label_count > 1) {
    throw data::DataError(
        file, fmt::format("no word that starts with {} occurs {} times; lower -minCountLabel",
                          formats::Quote(options.label_prefix), options.min_label_count));
  }
  if (model.labels.empty()) {
    throw data::DataError(
        file, fmt::format("has no labels: no word starts with {}; set the prefix with -label",
                          formats::Quote(options.label_prefix)));
  }
  if (model.labels.size() == 1 && model.settings.loss == formats::Loss::kNegativeSampling) {
    throw data::DataError(file, "has one label, and -loss ns needs at least two");
  }
  if (model.words.empty() && !model.settings.has_ngrams()) {
    throw data::DataError(
        file, fmt::format("no word occurs {} times; lower -minCount", model.settings.min_count));
  }
}

// fastText gives each thread a tenth of the matrix, so one thread leaves nine tenths at zero.
void RandomizeFirstTenth(std::span<float> values, size_t dim, int32_t seed) {
  const double reach = static_cast<float>(1.0 / dim);
  Random random(seed);
  for (float& value : values.first(values.size() / 10)) {
    value = static_cast<float>(random.Real() * (2 * reach) - reach);
  }
}

// Uniform in the same range, from SplitMix64 (Steele et al., 2014), which can start anywhere.
void RandomizeAll(std::span<float> values, size_t dim, int32_t seed, parallel::ThreadPool& pool) {
  constexpr size_t kPiece = 1 << 19;
  const float scale = 0x1p-31F / static_cast<float>(dim);
  pool.For((values.size() + kPiece - 1) / kPiece, [&](size_t piece, int /*worker*/) {
    for (size_t i = piece * kPiece; i < std::min((piece + 1) * kPiece, values.size()); ++i) {
      uint64_t bits = (i + 1) * 0x9E3779B97F4A7C15 + seed;
      bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
      bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
      values[i] = static_cast<float>(static_cast<int32_t>(bits >> 32)) * scale;
    }
  });
}

}  // namespace

TrainedModel::TrainedModel(const std::string& path, const TrainOptions& options,
                           data::Observer& observer)
    : vocabulary_(options.label_prefix), model_{.settings = options.settings} {
  formats::FastTextSettings& settings = model_.settings;
  if (!settings.has_ngrams()) settings.buckets = 0;
  parallel::ThreadPool pool(options.threads);

  const TrainingText text(path, vocabulary_, pool, observer);
  vocabulary_.Prune(settings.min_count, options.min_label_count);
  vocabulary_.Describe(model_);
  CheckVocabulary(model_, options, io::DisplayName(path));
  const data::WordVectors pretrained = AddPretrainedWords(options.pretrained_vectors);
  observer.Note(fmt::format("{} tokens, {} words, {} labels", model_.training_tokens,
                            model_.words.size(), model_.labels.size()));

  const Features features(model_, options.label_prefix);
  const size_t dim = settings.dim;
  AllocateMatrices();
  if (pool.size() == 1) {
    RandomizeFirstTenth(input_, dim, options.seed);
  } else {
    RandomizeAll(input_, dim, options.seed, pool);
  }
  CopyPretrainedRows(pretrained, features);

  const Examples examples(text, features, options.example_cache_bytes, pool);
  const Network network(model_, {input_.data(), dim}, {output_.data(), dim});
  const Schedule schedule{options.rate, settings.epochs * model_.training_tokens,
                          settings.rate_update_tokens, options.seed};
  const double loss = Descend(network, examples, schedule, pool, observer);
  if (std::isnan(loss)) {
    throw data::DataError(io::DisplayName(path),
                          "no line has both a label and a word to learn from");
  }
  observer.Note(fmt::format("final loss {:.4f}", loss));
}

void TrainedModel::WriteOutputVectors(const formats::ByteSink& sink) const {
  const size_t dim = model_.settings.dim;
  std::string text;
  formats::AppendVectorsHeader(text, {model_.labels.size(), dim});
  for (size_t label = 0; label < model_.labels.size(); ++label) {
    formats::AppendVectorLine(text, model_.labels[label].text, {&output_[label * dim], dim});
    sink(text);
    text.clear();
  }
}

// Each counts as one more occurrence, which also brings back a word that was too rare.
data::WordVectors TrainedModel::AddPretrainedWords(const std::string& path) {
  if (path.empty()) return {};
  data::WordVectors vectors = data::ReadWordVectors(path, model_.settings.dim);
  vocabulary_.Count(std::vector<Token>(vectors.words.begin(), vectors.words.end()));
  vocabulary_.Prune(1, 0);
  vocabulary_.Describe(model_);
  return vectors;
}

void TrainedModel::AllocateMatrices() {
  const int64_t dim = model_.settings.dim;
  const auto input_rows = static_cast<int64_t>(model_.words.size()) + model_.settings.buckets;
  const auto output_rows = static_cast<int64_t>(model_.labels.size());
  parallel::RequireMemory(static_cast<double>(input_rows + output_rows) * dim * sizeof(float),
                          fmt::format("a model of {} rows and {} dimensions", input_rows, dim));
  input_ = simd::AlignedArray<float>(input_rows * dim);
  output_ = simd::AlignedArray<float>(output_rows * dim);
  model_.input = formats::DenseMatrix{input_rows, dim, formats::AsBytes(std::span(input_))};
  model_.output = formats::DenseMatrix{output_rows, dim, formats::AsBytes(std::span(output_))};
}

void TrainedModel::CopyPretrainedRows(const data::WordVectors& vectors, const Features& features) {
  const size_t dim = model_.settings.dim;
  for (size_t i = 0; i < vectors.words.size(); ++i) {
    const Features::Entry entry = features.Find(Token(vectors.words[i]));
    if (entry.known() && !entry.is_label)
      std::copy_n(&vectors.values[i * dim], dim, &input_[entry.id * dim]);
  }
}

}  // namespace latent::fasttext
