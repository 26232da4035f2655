#include "lib/api/fasttext_model.h"

#include <fmt/format.h>

#include <array>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "lib/data/data_error.h"
#include "lib/fasttext/files/load.h"
#include "lib/fasttext/files/train_files.h"
#include "lib/fasttext/quantize/quantize.h"
#include "lib/fasttext/vectors/vectors.h"
#include "lib/io/encoding.h"
#include "lib/io/save.h"
#include "lib/parallel/resources.h"

namespace latent {
namespace {

using fasttext::kDefaultLabelPrefix;

fasttext::ExampleInputs FastTextLines(const std::string& path) {
  return {{.paths = {path}, .encoding = std::string(io::kBytes), .plain = true}};
}

// Kinds and losses are numbered as in a model's file.
fasttext::TrainOptions EngineOptions(const FastTextModel::TrainOptions& options) {
  fasttext::TrainOptions own{.model = static_cast<formats::ModelKind>(options.kind),
                             .exact = true,
                             .may_use_threads = true,
                             .epoch = options.epoch,
                             .lr = options.lr,
                             .dim = options.dim,
                             .word_ngrams = options.word_ngrams,
                             .minn = options.minn,
                             .maxn = options.maxn,
                             .bucket = options.bucket,
                             .min_count = options.min_count,
                             .ws = options.ws,
                             .neg = options.neg,
                             .lr_update_rate = options.lr_update_rate,
                             .t = options.t};
  if (options.loss) own.loss = static_cast<formats::Loss>(*options.loss);
  own.label = options.label.value_or(own.label);
  own.min_count_label = options.min_count_label.value_or(own.min_count_label);
  own.seed = options.seed.value_or(own.seed);

  fasttext::Augmentation& augmentation = own.augmentation;
  augmentation.crop_prob = options.crop_prob.value_or(augmentation.crop_prob);
  augmentation.crop_min = options.crop_min.value_or(augmentation.crop_min);
  augmentation.crop_max = options.crop_max.value_or(augmentation.crop_max);
  augmentation.norm_prob = options.norm_prob.value_or(augmentation.norm_prob);
  if (options.crop_words) augmentation.crop_unit = fasttext::Augmentation::Unit::kWord;
  own.Check(/*is_autotuned=*/!options.autotune_validation.empty());
  return own;
}

fasttext::AutotuneOptions Tuning(const FastTextModel::TrainOptions& options) {
  fasttext::AutotuneOptions tuning;
  if (!options.autotune_metric.empty()) tuning.metric = fasttext::Metric(options.autotune_metric);
  if (!options.autotune_modelsize.empty())
    tuning.modelsize = fasttext::ParseModelSize(options.autotune_modelsize);
  tuning.predictions = options.autotune_predictions.value_or(tuning.predictions);
  tuning.duration = options.autotune_duration.value_or(tuning.duration);
  if (tuning.predictions < -1 || tuning.predictions == 0 || !(tuning.duration > 0))
    throw std::invalid_argument("autotune needs some time, and predictions to judge");
  return tuning;
}

std::string BytesOf(const fasttext::Model& model) {
  size_t size = 0;
  model.Write([&](std::string_view piece) { size += piece.size(); });
  std::string bytes;
  bytes.reserve(size);
  model.Write([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

fasttext::Model Parsed(std::string bytes) {
  const auto kept = std::make_shared<std::string>(std::move(bytes));
  fasttext::Model model("the model", *kept);
  model.Keep(kept);
  return model;
}

// The same model in storage of its own, so that the matrices which it replaced can be freed.
fasttext::Model Repacked(const fasttext::Model& model) {
  fasttext::Model copy = Parsed(BytesOf(model));
  if (model.lr()) copy.set_lr(*model.lr());
  return copy;
}

std::vector<float> Decoded(const formats::FastTextMatrix& matrix) {
  const fasttext::InputRows rows(matrix);
  parallel::RequireMemory(static_cast<double>(rows.rows()) * rows.dim() * sizeof(float),
                          "a copy of the matrix");
  std::vector<float> values(rows.rows() * rows.dim());
  for (size_t row = 0; row < rows.rows(); ++row)
    rows.Read(row, std::span(values).subspan(row * rows.dim(), rows.dim()));
  return values;
}

template <class To>
std::vector<To> Converted(const auto& items, const auto& convert) {
  std::vector<To> converted;
  converted.reserve(items.size());
  for (const auto& item : items) converted.push_back(convert(item));
  return converted;
}

FastTextModel::Entry AsEntry(const formats::CountedToken& token) {
  return {token.text, token.count};
}

FastTextModel::Neighbour AsNeighbour(const fasttext::Vectors::Neighbour& neighbour) {
  return {neighbour.similarity, neighbour.word};
}

FastTextModel::Measures AsMeasures(const fasttext::Counts& counts) {
  return {counts.gold,        counts.predicted,
          counts.hits,        counts.gold - counts.hits - counts.repeated_hits,
          counts.precision(), counts.recall(),
          counts.f1()};
}

}  // namespace

struct FastTextModel::Impl {
  Impl(fasttext::Model given, std::string_view prefix,
       std::shared_ptr<data::Context> context = std::make_shared<data::Context>())
      : loading(std::move(context)), model(std::move(given)), label_prefix(prefix) {
    if (model.parts().settings.kind == formats::ModelKind::kSupervised &&
        !model.parts().labels.empty()) {
      classifier.emplace(model, label_prefix, loading);
    }
  }

  // Returns read(), unless the model's file has changed before or meanwhile.
  auto Guarded(const auto& read) const {
    loading->guard.Check();
    auto result = read();
    loading->guard.Check();
    return result;
  }

  // Returns ask(vectors). Those who only predict never pay for the vectors' vocabulary.
  auto Ask(const auto& ask) const {
    return Guarded([&] {
      std::call_once(vectors_made, [&] { vectors.emplace(model, label_prefix); });
      return ask(*vectors);
    });
  }

  std::shared_ptr<data::Context> loading;  // Its guard watches the model's file.
  fasttext::Model model;
  std::string label_prefix;
  std::optional<Classifier> classifier;
  mutable std::once_flag vectors_made;
  mutable std::optional<fasttext::Vectors> vectors;
};

FastTextModel::FastTextModel(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

FastTextModel::FastTextModel(const std::string& path) {
  const auto loading = std::make_shared<data::Context>();
  impl_ = std::make_shared<Impl>(fasttext::LoadModel(path, *loading), kDefaultLabelPrefix, loading);
}

FastTextModel FastTextModel::FromBytes(std::string bytes,
                                       const std::optional<std::string>& label_prefix) {
  return FastTextModel(std::make_shared<Impl>(Parsed(std::move(bytes)),
                                              label_prefix ? *label_prefix : kDefaultLabelPrefix));
}

FastTextModel FastTextModel::Train(const std::string& path, const TrainOptions& options,
                                   Context& context) {
  const fasttext::TrainOptions own = EngineOptions(options);
  const fasttext::TrainingFiles files{FastTextLines(path), options.pretrained_vectors,
                                      options.autotune_validation};
  fasttext::Model model = fasttext::TrainOnFiles(files, own, Tuning(options), context.internal());
  if (!std::holds_alternative<formats::DenseMatrix>(model.parts().input)) model = Repacked(model);
  return FastTextModel(std::make_shared<Impl>(std::move(model), own.label));
}

FastTextModel FastTextModel::Quantize(const QuantizeOptions& options, Context& context) const {
  fasttext::QuantizeOptions own{
      .cutoff = options.cutoff, .qnorm = options.qnorm, .qout = options.qout};
  own.dsub = options.dsub.value_or(own.dsub);
  if (own.dsub < 1) throw std::invalid_argument("dsub must be at least 1");
  fasttext::TrainOptions retraining =
      EngineOptions({.epoch = options.epoch, .lr = options.lr, .label = impl_->label_prefix});
  if (!options.retrain_on.empty()) {
    own.retrain = [&](const fasttext::Model& pruned) {
      // A loaded model has the default prefix, whichever its labels start with.
      if (retraining.label == kDefaultLabelPrefix) retraining.label = impl_->model.LabelPrefix();
      return fasttext::RetrainOnFiles(pruned, FastTextLines(options.retrain_on), retraining,
                                      context.internal());
    };
  }
  const fasttext::Model model = impl_->Guarded(
      [&] { return Repacked(fasttext::Quantize(impl_->model, own, context.internal())); });
  return FastTextModel(std::make_shared<Impl>(model, impl_->label_prefix));
}

FastTextModel FastTextModel::WithMatrices(MatrixView input, MatrixView output) const {
  fasttext::Model model = impl_->model;
  formats::FastTextModel& parts = model.parts();
  if (parts.kept_buckets) throw std::invalid_argument("a pruned model's matrices cannot be set");
  const auto replace = [&](formats::FastTextMatrix& matrix, MatrixView view, const char* name) {
    if (view.rows != formats::RowsOf(matrix) || view.columns != input.columns) {
      throw std::invalid_argument(fmt::format("the {} matrix must have {} rows and {} columns",
                                              name, formats::RowsOf(matrix), input.columns));
    }
    matrix =
        formats::DenseMatrix{static_cast<int64_t>(view.rows), static_cast<int64_t>(view.columns),
                             formats::AsBytes(std::span(view.values, view.rows * view.columns))};
  };
  replace(parts.input, input, "input");
  replace(parts.output, output, "output");
  parts.settings.dim = input.columns;
  return FastTextModel(
      std::make_shared<Impl>(impl_->Guarded([&] { return Repacked(model); }), impl_->label_prefix));
}

std::string FastTextModel::ToBytes() const {
  return impl_->Guarded([&] { return BytesOf(impl_->model); });
}

void FastTextModel::Save(const std::string& path) const {
  io::Save(path, *impl_->loading, [&](const formats::ByteSink& sink) { impl_->model.Write(sink); });
}

FastTextModel::TrainOptions FastTextModel::Settings() const {
  const formats::FastTextSettings& settings = impl_->model.parts().settings;
  const fasttext::TrainOptions usual;
  return {.kind = static_cast<Kind>(settings.kind),
          .dim = settings.dim,
          .ws = settings.ws,
          .epoch = settings.epoch,
          .word_ngrams = settings.word_ngrams,
          .minn = settings.minn,
          .maxn = settings.maxn,
          .bucket = settings.bucket,
          .min_count = settings.min_count,
          .min_count_label = usual.min_count_label,
          .neg = settings.neg,
          .lr_update_rate = settings.lr_update_rate,
          .seed = usual.seed,
          .lr = impl_->model.lr().value_or(fasttext::kWordVectorRate),
          .t = settings.t,
          .loss = static_cast<Classifier::Loss>(settings.loss),
          .label = impl_->label_prefix};
}

bool FastTextModel::IsQuantized() const {
  return std::holds_alternative<formats::QuantizedMatrix>(impl_->model.parts().input);
}

std::vector<FastTextModel::Entry> FastTextModel::Words() const {
  return impl_->Guarded([&] { return Converted<Entry>(impl_->model.parts().words, AsEntry); });
}

std::vector<FastTextModel::Entry> FastTextModel::Labels() const {
  return impl_->Guarded([&] { return Converted<Entry>(impl_->model.parts().labels, AsEntry); });
}

std::optional<int64_t> FastTextModel::Id(std::string_view token) const {
  const fasttext::Features::Entry entry = impl_->Ask([&](const fasttext::Vectors& vectors) {
    return vectors.features().Find(fasttext::Token(token));
  });
  if (!entry.known()) return std::nullopt;
  return entry.id + (entry.is_label ? impl_->model.parts().words.size() : 0);
}

std::optional<int64_t> FastTextModel::LabelId(std::string_view label) const {
  const int64_t id = Id(label).value_or(-1) - std::ssize(impl_->model.parts().words);
  return id < 0 ? std::nullopt : std::optional(id);
}

int64_t FastTextModel::SubwordRow(std::string_view ngram) const {
  const formats::FastTextModel& parts = impl_->model.parts();
  if (parts.settings.bucket == 0) throw std::invalid_argument("this model has no n-grams");
  return parts.words.size() + fasttext::HashText(ngram) % parts.settings.bucket;
}

FastTextModel::Subwords FastTextModel::SubwordsOf(std::string_view word) const {
  Subwords subwords;
  if (const std::optional<int64_t> id = Id(word)) subwords = {{std::string(word)}, {*id}};
  const fasttext::Features unpruned({.settings = impl_->model.parts().settings});
  unpruned.SpellSubwords(
      word, [&](std::string_view ngram, uint32_t /*row*/) { subwords.texts.emplace_back(ngram); });
  return impl_->Ask([&](const fasttext::Vectors& vectors) {
    vectors.features().SpellSubwords(
        word, [&](std::string_view /*ngram*/, uint32_t row) { subwords.rows.push_back(row); });
    return std::move(subwords);
  });
}

std::vector<std::string_view> FastTextModel::Tokenize(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (size_t end = 0; end != text.npos; text.remove_prefix(end + 1)) {
    end = text.find('\n');
    fasttext::Tokenizer tokenizer(text.substr(0, end));
    for (fasttext::Token token; tokenizer.Next(token);) tokens.push_back(token.text);
    if (end != text.npos) tokens.push_back(fasttext::kEndOfLine);
  }
  return tokens;
}

std::string_view FastTextModel::BeforeEndToken(std::string_view text) {
  using fasttext::IsSeparator, fasttext::kEndOfLine;
  for (size_t at = 0; (at = text.find(kEndOfLine, at)) != text.npos; ++at) {
    const size_t end = at + kEndOfLine.size();
    if ((at == 0 || IsSeparator(text[at - 1])) && (end == text.size() || IsSeparator(text[end])))
      return text.substr(0, at);
  }
  return text;
}

FastTextModel::Line FastTextModel::ParseLine(std::string_view text) const {
  return impl_->Ask([&](const fasttext::Vectors& vectors) {
    Line line;
    for (const std::string_view token : Tokenize(text)) {
      const fasttext::Features::Entry entry = vectors.features().Find(fasttext::Token(token));
      if (!entry.is_label) line.words.push_back(token);
      if (entry.is_label && entry.known()) line.labels.push_back(token);
      if (token == fasttext::kEndOfLine) break;
    }
    return line;
  });
}

std::vector<float> FastTextModel::WordVector(std::string_view word) const {
  return impl_->Ask([&](const fasttext::Vectors& vectors) { return vectors.OfWord(word); });
}

std::vector<float> FastTextModel::SentenceVector(std::string_view line) const {
  if (impl_->classifier) line = BeforeEndToken(line);
  return impl_->Ask([&](const fasttext::Vectors& vectors) { return vectors.OfSentence(line); });
}

std::vector<float> FastTextModel::InputVector(size_t row) const {
  return impl_->Ask([&](const fasttext::Vectors& vectors) {
    const fasttext::InputRows& input = vectors.input();
    if (row >= input.rows())
      throw std::out_of_range(fmt::format("the input matrix has {} rows", input.rows()));
    std::vector<float> values(input.dim());
    input.Read(row, values);
    return values;
  });
}

std::vector<float> FastTextModel::InputMatrix() const {
  return impl_->Guarded([&] { return Decoded(impl_->model.parts().input); });
}

std::vector<float> FastTextModel::OutputMatrix() const {
  return impl_->Guarded([&] { return Decoded(impl_->model.parts().output); });
}

std::vector<FastTextModel::Neighbour> FastTextModel::Neighbours(std::string_view word,
                                                                size_t k) const {
  fasttext::Query{k}.Check();
  return impl_->Ask([&](const fasttext::Vectors& vectors) {
    return Converted<Neighbour>(vectors.Neighbours(word, k), AsNeighbour);
  });
}

std::vector<FastTextModel::Neighbour> FastTextModel::Analogy(std::string_view a, std::string_view b,
                                                             std::string_view c, size_t k) const {
  fasttext::Query{k}.Check();
  return impl_->Ask([&](const fasttext::Vectors& vectors) {
    return Converted<Neighbour>(vectors.Analogy(std::array{a, b, c}, k), AsNeighbour);
  });
}

const Classifier& FastTextModel::classifier() const {
  impl_->model.RequireClassifier();
  return *impl_->classifier;
}

std::vector<Classifier::Score> FastTextModel::RankUnended(std::string_view text, size_t k,
                                                          float threshold) const {
  const fasttext::Classifier& engine = classifier().internal();
  const fasttext::Query query{k, threshold};
  query.Check();
  return impl_->Guarded([&] {
    std::vector<float> hidden(engine.input().dim());
    fasttext::HiddenStats stats;
    fasttext::ExampleWalker walker(engine.features(), [&](std::span<const uint32_t> rows) {
      engine.input().Add(rows, hidden.data());
      stats.rows += rows.size();
    });
    fasttext::ForEachWord(text, [&](const fasttext::Token& word) { walker.Add(word); });
    walker.Finish();
    fasttext::SumToMean(hidden, stats.rows);

    fasttext::Ranking ranking;
    simd::AlignedArray<float> scratch;
    engine.output().Rank(fasttext::MutableRows{hidden.data(), hidden.size()}.view(), {&stats, 1},
                         query, {&ranking, 1}, scratch);
    if (!ranking.trusted)
      throw data::DataError(impl_->model.name(), "damaged: it gives scores that are NaN");
    return Converted<Classifier::Score>(ranking.predictions, [](const fasttext::Prediction& each) {
      return Classifier::Score{each.label, each.probability()};
    });
  });
}

FastTextModel::Evaluation FastTextModel::Test(const std::string& path, size_t k, float threshold,
                                              bool with_curves, Context& context) const {
  const fasttext::Query query{k, threshold, with_curves};
  query.Check();
  const auto card = impl_->Guarded([&] {
    fasttext::Evaluation evaluation =
        fasttext::EvaluateFiles(classifier().internal(), FastTextLines(path),
                                {.query = query, .exact = true}, context.internal());
    return std::make_shared<const fasttext::Scorecard>(std::move(evaluation.card()));
  });
  const auto curve = [card](std::optional<uint32_t> label) {
    if (label >= card->by_label().size()) throw std::invalid_argument("there is no such label");
    return Converted<CurvePoint>(card->Curve(label), [](const auto& point) {
      return CurvePoint{point.score(), point.counts.predicted, point.counts.hits};
    });
  };
  return {card->examples(), AsMeasures(card->overall()),
          Converted<Measures>(card->by_label(), AsMeasures), curve};
}

}  // namespace latent
