#include "lib/fasttext/train/trainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lib/data/data_error.h"
#include "lib/fasttext/random.h"
#include "lib/fasttext/train/job/continuation.h"
#include "lib/fasttext/train/minibatch/descent.h"
#include "lib/fasttext/train/minibatch/kernels.h"
#include "lib/fasttext/train/minibatch/matrix.h"
#include "lib/fasttext/train/minibatch/subspace.h"
#include "lib/fasttext/train/sequential/descent.h"
#include "lib/parallel/resources.h"
#include "lib/simd/aligned_array.h"

namespace latent::fasttext {
namespace {

// Gives the model a dense matrix of zeros in the place of `matrix`, to be trained in rows of
// `width` floats.
MutableRows Allocate(Model& model, formats::FastTextMatrix& matrix, size_t rows, size_t width) {
  const size_t dim = model.parts().settings.dim;
  const size_t floats = simd::RoundUp(rows, minibatch::kRowAlignment) * width;
  parallel::RequireMemory(static_cast<double>(floats) * sizeof(float),
                          fmt::format("a matrix of {} rows and {} dimensions", rows, dim));
  const std::span<float> values = model.Keep(simd::AlignedArray<float>(floats));
  matrix = formats::DenseMatrix{static_cast<int64_t>(rows), static_cast<int64_t>(dim),
                                formats::AsBytes(values.first(rows * dim))};
  return {values.data(), width};
}

MutableRows MakeWritable(Model& model, formats::FastTextMatrix& matrix, size_t width) {
  const auto old = std::get<formats::DenseMatrix>(matrix);
  const MutableRows rows = Allocate(model, matrix, old.rows, width);
  const size_t bytes = old.columns * sizeof(float);
  for (int64_t row = 0; row < old.rows; ++row)
    old.values.copy(reinterpret_cast<char*>(rows[row]), bytes, row * bytes);
  return rows;
}

// fastText gives each thread a tenth of the matrix, so one thread leaves nine tenths at zero.
void RandomizeFirstTenth(MutableRows matrix, size_t rows, int32_t seed) {
  const double reach = static_cast<float>(1.0 / matrix.dim);
  Random random(seed);
  for (float& value : std::span(matrix.data, rows * matrix.dim / 10)) {
    value = static_cast<float>(random.Real() * (2 * reach) - reach);
  }
}

void CopyPretrainedRows(const formats::WordVectors& vectors, const TrainingJob& job,
                        MutableRows input) {
  const size_t dim = job.model.settings.dim;
  for (size_t i = 0; i < vectors.words.size(); ++i) {
    const Features::Entry entry = job.features.Find(Token(vectors.words[i]));
    if (entry.known() && !entry.is_label)
      std::copy_n(&vectors.values[i * dim], dim, input[entry.id]);
  }
}

// The floats of a row while it is trained.
size_t WidthOf(const formats::FastTextModel& model, bool is_sequential) {
  return is_sequential ? model.settings.dim : minibatch::PaddedWidth(model.settings.dim);
}

void Fit(const TrainingJob& job, MutableRows input, MutableRows output, data::Context& context) {
  const formats::FastTextModel& model = job.model;
  if (model.settings.epoch > 0) {
    const double loss = job.options.is_sequential(context.threads)
                            ? sequential::Descend(job, input, output, context)
                            : minibatch::Descend(job, input, output, context);
    const std::string& name = job.corpus.name;
    if (std::isnan(loss) && job.options.is_supervised())
      throw data::DataError(name, "no line has both a known label and a word to learn from");
    if (std::isnan(loss))
      throw data::DataError(name, "no two words came together", "lower -minCount or raise -t");
    context.observer().Note(
        fmt::format("-epoch {} -lr {:.4g}: final loss {:.4f}", model.settings.epoch, job.lr, loss));
  }
  minibatch::DropPadding(input, formats::RowsOf(model.input), model.settings.dim, context.pool());
  minibatch::DropPadding(output, formats::RowsOf(model.output), model.settings.dim, context.pool());
}

}  // namespace

Model Untrained(const Corpus& corpus, const TrainOptions& options) {
  Model model;
  formats::FastTextModel& parts = model.parts();
  parts = {.settings = options.Settings(),
           .training_tokens = model.Keep(corpus.vocabulary)->tokens(),
           .words = corpus.vocabulary->words(),
           .labels = corpus.vocabulary->labels()};
  if (!parts.settings.has_buckets()) parts.settings.bucket = 0;
  if (corpus.start.base) AddVocabulary(model, *corpus.start.base);
  return model;
}

Model Train(const Corpus& corpus, const TrainOptions& options, data::Context& context,
            Checkpoints* checkpoints) {
  const auto& [pretrained, base] = corpus.start;
  Model model = Untrained(corpus, options);
  formats::FastTextModel& parts = model.parts();
  CorpusSize size = corpus.size;
  size.labels = parts.labels.size();
  const Schedule schedule =
      (base ? ChooseGentleSchedule : ChooseSchedule)(options, parts.settings, size);
  parts.settings.epoch = schedule.epoch;
  model.set_lr(schedule.lr);

  const bool is_sequential = options.is_sequential(context.threads);
  const size_t dim = parts.settings.dim;
  if (!is_sequential && options.is_supervised() && !pretrained && !base)
    parts.settings.dim = minibatch::SubspaceDim(dim, parts.labels.size());
  const size_t width = WidthOf(parts, is_sequential);
  // The model must fit in the memory of whoever loads it.
  parallel::RequireMemory(1.0 * (parts.words.size() + parts.settings.bucket) * dim * sizeof(float),
                          "the model");
  const size_t rows = parts.words.size() + parts.settings.bucket;
  const MutableRows input = Allocate(model, parts.input, rows, width);
  const MutableRows output = Allocate(model, parts.output, parts.targets().size(), width);
  if (is_sequential) {
    RandomizeFirstTenth(input, rows, options.seed);
  } else {
    minibatch::Randomize(input, rows, dim, options.seed, context.pool());
  }

  const Features features(parts, options.label);
  const TrainingJob job{corpus, parts, features, options, schedule.lr, checkpoints};
  if (pretrained) CopyPretrainedRows(*pretrained, job, input);
  if (base) InheritRows(*base, job, input, output, context.pool());
  Fit(job, input, output, context);
  if (options.may_stay_narrow || parts.settings.dim == options.Settings().dim) return model;
  return minibatch::Widened(model, dim, context.pool());
}

void WriteTrained(const Model& model, const TrainOptions& options, data::Context& context,
                  const formats::ByteSink& sink) {
  const int32_t dim = options.Settings().dim;
  if (!options.may_stay_narrow || model.parts().settings.dim == dim) return model.Write(sink);
  minibatch::WriteWidened(model, dim, context.pool(), sink);
}

Model Retrain(const Model& trained, const Corpus& corpus, TrainOptions options,
              data::Context& context) {
  options.seed = 0;  // fastText retrains with seed 0, and turbo without augmentation.
  options.augmentation = {};
  Model model = trained;
  formats::FastTextModel& parts = model.parts();
  const Schedule schedule = ChooseGentleSchedule(options, parts.settings, corpus.size);
  parts.settings.epoch = schedule.epoch;
  model.set_lr(schedule.lr);
  const size_t width = WidthOf(parts, options.is_sequential(context.threads));
  const MutableRows input = MakeWritable(model, parts.input, width);
  const MutableRows output = MakeWritable(model, parts.output, width);
  Fit({corpus, parts, Features(parts, options.label), options, schedule.lr}, input, output,
      context);
  return model;
}

}  // namespace latent::fasttext
