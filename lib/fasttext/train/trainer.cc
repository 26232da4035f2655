#include "lib/fasttext/train/trainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lib/data/data_error.h"
#include "lib/fasttext/random.h"
#include "lib/fasttext/train/descent.h"
#include "lib/parallel/resources.h"
#include "lib/simd/aligned_array.h"
#include "lib/simd/random.h"

namespace latent::fasttext {
namespace {

// Gives the model a dense matrix of zeros in the place of `matrix`.
std::span<float> Allocate(Model& model, formats::FastTextMatrix& matrix, int64_t rows) {
  const int64_t dim = model.parts().settings.dim;
  parallel::RequireMemory(static_cast<double>(rows) * dim * sizeof(float),
                          fmt::format("a matrix of {} rows and {} dimensions", rows, dim));
  const std::span<float> values = model.Keep(simd::AlignedArray<float>(rows * dim));
  matrix = formats::DenseMatrix{rows, dim, formats::AsBytes(values)};
  return values;
}

std::span<float> MakeWritable(Model& model, formats::FastTextMatrix& matrix) {
  const auto old = std::get<formats::DenseMatrix>(matrix);
  const std::span<float> values = Allocate(model, matrix, old.rows);
  old.values.copy(reinterpret_cast<char*>(values.data()), values.size_bytes());
  return values;
}

// fastText gives each thread a tenth of the matrix, so one thread leaves nine tenths at zero.
void RandomizeFirstTenth(std::span<float> values, size_t dim, int32_t seed) {
  const double reach = static_cast<float>(1.0 / dim);
  Random random(seed);
  for (float& value : values.first(values.size() / 10)) {
    value = static_cast<float>(random.Real() * (2 * reach) - reach);
  }
}

// Uniform in the same range, from a generator that can start anywhere.
void RandomizeAll(std::span<float> values, size_t dim, int32_t seed, parallel::ThreadPool& pool) {
  constexpr size_t kPiece = 1 << 19;
  const simd::Random noise = simd::Random(seed).Fork(0);
  const float scale = 0x1p-31F / static_cast<float>(dim);
  pool.ForRanges(values.size(), kPiece, [&](size_t i) {
    values[i] = static_cast<float>(static_cast<int32_t>(noise.At(i))) * scale;
  });
}

void CopyPretrainedRows(const formats::WordVectors& vectors, const Features& features,
                        MutableRows input) {
  for (size_t i = 0; i < vectors.words.size(); ++i) {
    const Features::Entry entry = features.Find(Token(vectors.words[i]));
    if (entry.known() && !entry.is_label)
      std::copy_n(&vectors.values[i * input.dim], input.dim, input[entry.id]);
  }
}

parallel::ThreadPool& PoolFor(const TrainOptions& options, data::Context& context) {
  return options.exact && !options.exact_on_all_threads ? context.pool(1) : context.pool();
}

void Fit(const formats::FastTextModel& model, const Corpus& corpus, const TrainOptions& options,
         double lr, MutableRows input, MutableRows output, data::Context& context) {
  if (model.settings.epoch == 0) return;
  const Features features(model, options.label);
  const double loss =
      Descend({corpus.text, model, features, options, lr, PoolFor(options, context)}, input, output,
              context.observer());
  if (std::isnan(loss) && options.is_supervised())
    throw data::DataError(corpus.name, "no line has both a known label and a word to learn from");
  if (std::isnan(loss))
    throw data::DataError(corpus.name, "no two words came together", "lower -minCount or raise -t");
  context.observer().Note(
      fmt::format("-epoch {} -lr {:.4g}: final loss {:.4f}", model.settings.epoch, lr, loss));
}

// Calls train(schedule). A rate of our own choosing is halved for as long as training diverges.
template <class TrainOnce>
Model WithSchedule(Schedule schedule, const TrainOptions& options, const TrainOnce& train) {
  constexpr double kMinRate = 1e-3;
  for (;; schedule.lr /= 2) {
    try {
      Model model = train(schedule);
      model.set_lr(schedule.lr);
      return model;
    } catch (const Diverged&) {
      if (options.lr || options.exact || schedule.lr < kMinRate) throw;
    }
  }
}

}  // namespace

Model Train(const Corpus& corpus, const TrainOptions& options, data::Context& context) {
  const Schedule chosen = ChooseSchedule(options, options.Settings(), corpus.size);
  return WithSchedule(chosen, options, [&](Schedule schedule) {
    Model model;
    formats::FastTextModel& parts = model.parts();
    parts.settings = options.Settings();
    parts.settings.epoch = schedule.epoch;
    if (!parts.settings.has_buckets()) parts.settings.bucket = 0;
    model.Keep(corpus.vocabulary)->Describe(parts);

    const size_t dim = parts.settings.dim;
    const std::span<float> input =
        Allocate(model, parts.input, parts.words.size() + parts.settings.bucket);
    const std::span<float> output = Allocate(model, parts.output, parts.targets().size());
    parallel::ThreadPool& pool = PoolFor(options, context);
    if (pool.size() == 1) {
      RandomizeFirstTenth(input, dim, options.seed);
    } else {
      RandomizeAll(input, dim, options.seed, pool);
    }
    if (!corpus.pretrained.words.empty())
      CopyPretrainedRows(corpus.pretrained, Features(parts, options.label), {input.data(), dim});
    Fit(parts, corpus, options, schedule.lr, {input.data(), dim}, {output.data(), dim}, context);
    return model;
  });
}

Model Retrain(const Model& trained, const Corpus& corpus, TrainOptions options,
              data::Context& context) {
  options.seed = 0;  // fastText retrains with seed 0, and turbo without augmentation.
  options.augmentation = {};
  // The weights are large already, so the first steps must be smaller than in fresh training.
  Schedule gentle = ChooseSchedule(options, trained.parts().settings, corpus.size);
  gentle.lr = options.lr.value_or(std::max(gentle.lr / 4, kWordVectorRate));
  return WithSchedule(gentle, options, [&](Schedule schedule) {
    Model model = trained;
    formats::FastTextModel& parts = model.parts();
    parts.settings.epoch = schedule.epoch;
    const std::span<float> input = MakeWritable(model, parts.input);
    const std::span<float> output = MakeWritable(model, parts.output);
    const size_t dim = parts.settings.dim;
    Fit(parts, corpus, options, schedule.lr, {input.data(), dim}, {output.data(), dim}, context);
    return model;
  });
}

}  // namespace latent::fasttext
