#include "lib/fasttext/files/model_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/fasttext/word_vectors.h"
#include "formats/text.h"
#include "lib/fasttext/vectors/vectors.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {
namespace {

void WriteVectors(std::span<const formats::CountedToken> names, size_t dim,
                  const std::function<Vector(size_t)>& vector_of, data::Context& context,
                  const formats::ByteSink& sink) {
  constexpr size_t kLinesPerJob = 256;
  struct Job {
    size_t first;
    std::string text;
  };
  sink(fmt::format("{} {}\n", names.size(), dim));

  size_t jobs = 0;
  const auto read = [&](Job& job) { return (job.first = jobs++ * kLinesPerJob) < names.size(); };
  const auto format = [&](Job& job, int /*worker*/) {
    job.text.clear();
    for (size_t i = job.first; i < std::min(job.first + kLinesPerJob, names.size()); ++i) {
      formats::AppendVectorLine(job.text, names[i].text, vector_of(i));
    }
  };

  parallel::RunPipeline<Job>(context.pool(), {read, format, [&](Job& job) { sink(job.text); }});
}

std::string DescribeSettings(const formats::FastTextSettings& settings) {
  constexpr std::array kLosses = {"hs", "ns", "softmax", "one-vs-all"};
  constexpr std::array kKinds = {"cbow", "sg", "sup"};
  return fmt::format(
      "dim {}\nws {}\nepoch {}\nminCount {}\nneg {}\nwordNgrams {}\nloss {}\nmodel {}\n"
      "bucket {}\nminn {}\nmaxn {}\nlrUpdateRate {}\nt {:g}\n",
      settings.dim, settings.ws, settings.epoch, settings.min_count, settings.neg,
      settings.word_ngrams, kLosses.at(static_cast<int>(settings.loss) - 1),
      kKinds.at(static_cast<int>(settings.kind) - 1), settings.bucket, settings.minn, settings.maxn,
      settings.lr_update_rate, settings.t);
}

void DumpMatrix(const InputRows& rows, const formats::ByteSink& sink) {
  constexpr int kDigits = 6;
  sink(fmt::format("{} {}\n", rows.rows(), rows.dim()));
  Vector values(rows.dim());
  std::string line;
  for (size_t row = 0; row < rows.rows(); ++row) {
    rows.Read(row, values);
    line.clear();
    for (const float value : values) {
      formats::AppendGeneral(line, value, kDigits);
      line += ' ';
    }
    line.back() = '\n';
    sink(line);
  }
}

}  // namespace

void WriteWordVectors(const Model& model, data::Context& context, const formats::ByteSink& sink) {
  model.Populate();
  const Vectors vectors(model);
  const std::vector<formats::CountedToken>& words = model.parts().words;
  WriteVectors(
      words, model.parts().settings.dim,
      [&](size_t word) { return vectors.OfWord(words[word].text); }, context, sink);
}

void WriteOutputVectors(const Model& model, data::Context& context, const formats::ByteSink& sink) {
  const InputRows rows(model.parts().output);
  const auto vector_of = [&](size_t row) {
    Vector values(rows.dim());
    rows.Read(row, values);
    return values;
  };
  WriteVectors(model.parts().targets(), rows.dim(), vector_of, context, sink);
}

void Dump(const Model& model, ModelPart part, const formats::ByteSink& sink) {
  const formats::FastTextModel& parts = model.parts();
  if (part == ModelPart::kSettings) return sink(DescribeSettings(parts.settings));
  if (part == ModelPart::kOutput) return DumpMatrix(InputRows(parts.output), sink);
  if (part == ModelPart::kInput) {
    model.Populate();
    return DumpMatrix(InputRows(parts.input), sink);
  }
  sink(fmt::format("{}\n", parts.words.size() + parts.labels.size()));
  for (const formats::CountedToken& word : parts.words)
    sink(fmt::format("{} {} word\n", word.text, word.count));
  for (const formats::CountedToken& label : parts.labels)
    sink(fmt::format("{} {} label\n", label.text, label.count));
}

}  // namespace latent::fasttext
