#include "lib/api/classifier.h"

#include <algorithm>
#include <atomic>
#include <span>
#include <utility>

#include "lib/fasttext/files/load.h"
#include "lib/fasttext/predict/predictor_pool.h"
#include "lib/fasttext/train/trainer.h"
#include "lib/io/save.h"

namespace latent {

namespace {

bool IsInDoubt(const fasttext::Prediction& prediction, std::span<const double> cutoffs) {
  return std::ranges::any_of(cutoffs, [&](double cutoff) { return prediction.IsCloseTo(cutoff); });
}

std::vector<Classifier::Score> Scores(std::span<const fasttext::Prediction> ranked,
                                      std::span<const double> cutoffs = {}) {
  std::vector<Classifier::Score> scores;
  scores.reserve(ranked.size());
  for (fasttext::Prediction each : ranked) {
    if (IsInDoubt(each, cutoffs)) each.correction = 0;
    scores.push_back({each.label, each.probability()});
  }
  return scores;
}

// One worker's copy of the texts that it labels together.
class alignas(64) TextBatch {
 public:
  // Holds at least the text `first`, and none from `end` on.
  std::span<const std::string_view> Read(const Classifier::TextReader& read, size_t first,
                                         size_t end, size_t enough_bytes) {
    bytes_.clear();
    ends_.clear();
    while (first < end && bytes_.size() < enough_bytes) {
      read(first++, bytes_);
      ends_.push_back(bytes_.size());
    }
    texts_.clear();
    for (size_t start = 0; const size_t text_end : ends_) {
      texts_.emplace_back(bytes_.data() + start, text_end - start);
      start = text_end;
    }
    return texts_;
  }

 private:
  std::string bytes_;
  std::vector<size_t> ends_;
  std::vector<std::string_view> texts_;
};

// Where each task starts, and the last one ends. They shrink, so that the workers finish together.
std::vector<size_t> TaskBounds(size_t count, int workers) {
  constexpr size_t kLeast = 16;
  constexpr size_t kMost = 4096;
  const size_t least = std::clamp<size_t>(count / 8 / workers, 1, kLeast);
  std::vector<size_t> bounds = {0};
  while (const size_t left = count - bounds.back()) {
    const size_t size = std::clamp(left / 4 / workers, least, kMost);
    bounds.push_back(bounds.back() + std::min(size, left));
  }
  return bounds;
}

}  // namespace

struct Classifier::Impl {
  explicit Impl(const std::string& path) : classifier(fasttext::LoadModel(path, *loading)) {
    classifier.model().Populate();
  }
  Impl(fasttext::Model model, const std::string& label_prefix)
      : classifier(std::move(model), label_prefix) {}

  std::vector<Prediction> Named(const std::vector<Score>& scores) const {
    std::vector<Prediction> predictions;
    predictions.reserve(scores.size());
    for (const auto& [label, probability] : scores)
      predictions.push_back({std::string(classifier.names().Full(label)), probability});
    return predictions;
  }

  // A file that was cut short must not be read, and one that changes meanwhile gives no answer.
  template <class Work>
  void Guarded(const Work& work) const {
    loading->guard.Check();
    work();
    loading->guard.Check();
  }

  std::vector<Score> Rank(std::string_view text, const fasttext::Query& query, bool exact) const {
    query.Check();
    std::vector<Score> scores;
    Guarded([&] {
      predictors.Predict(text, query, exact,
                         [&](size_t /*index*/, auto ranked) { scores = Scores(ranked); });
    });
    return scores;
  }

  std::shared_ptr<data::Context> loading = std::make_shared<data::Context>();
  fasttext::Classifier classifier;
  mutable fasttext::PredictorPool predictors{classifier};
};

Classifier::Classifier(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
Classifier::Classifier(const std::string& path) : impl_(std::make_shared<const Impl>(path)) {}

Classifier::Classifier(fasttext::Model model, const std::string& label_prefix,
                       std::shared_ptr<data::Context> loading) {
  auto impl = std::make_shared<Impl>(std::move(model), label_prefix);
  impl->loading = std::move(loading);
  impl->classifier.model().Populate();
  impl_ = std::move(impl);
}

const fasttext::Classifier& Classifier::internal() const { return impl_->classifier; }

Classifier Classifier::FromBytes(std::string_view bytes) {
  const auto copy = std::make_shared<std::string>(bytes);
  fasttext::Model model("the model", *copy);
  model.Keep(copy);
  return Classifier(std::make_shared<const Impl>(std::move(model), ""));
}

Classifier Classifier::Train(const std::vector<Example>& examples, const TrainOptions& options,
                             Context& context) {
  fasttext::TrainOptions own{.exact = options.exact,
                             .epoch = options.epoch,
                             .lr = options.lr,
                             .dim = options.dim,
                             .word_ngrams = options.word_ngrams,
                             .minn = options.minn,
                             .maxn = options.maxn,
                             .bucket = options.bucket,
                             .min_count = options.min_count,
                             .neg = options.neg,
                             .lr_update_rate = options.lr_update_rate};
  if (options.loss)
    own.loss = static_cast<formats::Loss>(*options.loss);  // Numbered as in a model.
  own.label = options.label.value_or(own.label);
  own.min_count_label = options.min_count_label.value_or(own.min_count_label);
  own.seed = options.seed.value_or(own.seed);
  own.Check();

  const fasttext::ExampleRules rules = own.Rules();
  const auto append = [&](size_t i, fasttext::ExampleBlock& block) {
    block.Append(examples[i].labels, examples[i].text, rules);
  };
  const fasttext::Corpus corpus = fasttext::BuildCorpus(
      fasttext::ExamplesInMemory("examples", examples.size(), append), own, context.internal());
  return Classifier(
      std::make_shared<const Impl>(fasttext::Train(corpus, own, context.internal()), own.label));
}

std::string Classifier::ToBytes() const {
  std::string bytes;
  impl_->Guarded(
      [&] { impl_->classifier.model().Write([&](std::string_view piece) { bytes += piece; }); });
  return bytes;
}

void Classifier::Save(const std::string& path) const {
  io::Save(path, *impl_->loading,
           [&](const formats::ByteSink& sink) { impl_->classifier.model().Write(sink); });
}

std::vector<std::string> Classifier::Labels() const {
  const fasttext::LabelNames& names = impl_->classifier.names();
  std::vector<std::string> labels(names.size());
  impl_->Guarded([&] {
    for (size_t label = 0; label < labels.size(); ++label) labels[label] = names.Full(label);
  });
  return labels;
}

std::vector<Classifier::Prediction> Classifier::Predict(std::string_view text, size_t k,
                                                        float threshold) const {
  return impl_->Named(impl_->Rank(text, {k, threshold}, /*exact=*/true));
}

std::vector<std::vector<Classifier::Prediction>> Classifier::Predict(
    const std::vector<std::string_view>& texts, Context& context, size_t k, float threshold) const {
  std::vector<std::vector<Prediction>> answers;
  answers.reserve(texts.size());
  const auto read = [&](size_t index, std::string& bytes) { bytes += texts[index]; };
  for (const std::vector<Score>& scores : Rank(texts.size(), read, context, k, threshold))
    answers.push_back(impl_->Named(scores));
  return answers;
}

std::vector<Classifier::Score> Classifier::Rank(std::string_view text, size_t k,
                                                float threshold) const {
  return impl_->Rank(text, {k, threshold}, /*exact=*/false);
}

std::vector<std::vector<Classifier::Score>> Classifier::Rank(
    size_t count, const TextReader& read, Context& context, size_t k, float threshold,
    const std::vector<double>& cutoffs) const {
  fasttext::Query query{k, threshold};
  query.Check();
  query.is_close_call = [&](std::span<const fasttext::Prediction> ranked) {
    return std::ranges::any_of(ranked, [&](const auto& each) { return IsInDoubt(each, cutoffs); });
  };

  parallel::ThreadPool& pool = context.internal().pool();
  fasttext::Predictors predictors(impl_->classifier, query, /*exact=*/false, pool.size());
  std::vector<std::vector<Score>> answers(count);
  std::atomic<size_t> done = 0;
  const std::vector<size_t> bounds = TaskBounds(count, pool.size());
  const size_t block_bytes = fasttext::BlockBytes(impl_->classifier, pool.size());
  std::vector<TextBatch> batches(pool.size());
  const auto label = [&](size_t task, int worker) {
    const size_t end = bounds[task + 1];
    for (size_t first = bounds[task]; first < end;) {
      const auto texts = batches[worker].Read(read, first, end, block_bytes);
      predictors[worker].Predict(
          texts, [&](size_t i, auto ranked) { answers[first + i] = Scores(ranked, cutoffs); });
      first += texts.size();
      const size_t total = done += texts.size();
      context.internal().observer().Advance({"labelling", total, "texts", 1.0 * total / count});
    }
  };
  impl_->Guarded([&] { pool.For(bounds.size() - 1, label); });
  return answers;
}

}  // namespace latent
