#include "lib/fasttext/predict_stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "formats/text.h"
#include "lib/data/line_reader.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {
namespace {

constexpr size_t kBlockBytes = 256 << 10;
constexpr size_t kPopulateAfterBytes = 8 << 10;  // This much text touches most pages of a model.

struct Job {
  data::LineBlock block;
  std::vector<std::string_view> lines;
  std::string answers;
};

void AppendAnswer(std::string& text, const Classifier& classifier, std::span<const Guess> guesses,
                  bool with_probabilities) {
  constexpr int kDigits = 6;
  for (const Guess& guess : guesses) {
    if (&guess != guesses.data()) text += ' ';
    text += classifier.Label(guess.label);
    if (!with_probabilities) continue;
    text += ' ';
    formats::AppendGeneral(text, guess.probability(), kDigits);
  }
  text += '\n';
}

}  // namespace

void PredictLines(const Classifier& classifier, const std::vector<std::string>& inputs,
                  const PredictOptions& options, io::Output& output, data::Observer& observer) {
  data::LineReader reader(inputs, kBlockBytes);
  parallel::ThreadPool pool(options.threads);
  std::vector<std::unique_ptr<Predictor>> predictors(pool.size());
  uint64_t bytes_read = 0;
  uint64_t lines_written = 0;

  const auto read = [&](Job& job) {
    if (!reader.Next(job.block)) return false;
    const uint64_t before = std::exchange(bytes_read, bytes_read + job.block.text.size());
    if (before < kPopulateAfterBytes && bytes_read >= kPopulateAfterBytes)
      classifier.file().Populate();
    return true;
  };
  const auto work = [&](Job& job, int worker) {
    std::unique_ptr<Predictor>& predictor = predictors[worker];
    if (!predictor)
      predictor = std::make_unique<Predictor>(classifier, options.query, options.precision);
    job.lines.clear();
    job.answers.clear();
    for (std::string_view rest = job.block.text; !rest.empty();)
      job.lines.push_back(formats::TakeLine(rest));
    predictor->Predict(job.lines, [&](size_t, std::span<const Guess> guesses) {
      AppendAnswer(job.answers, classifier, guesses, options.query.needs_probabilities);
    });
  };
  const auto write = [&](Job& job) {
    output.Write(job.answers);
    output.Flush();
    lines_written += job.block.lines;
    observer.Advance({"labelling", lines_written, "lines", job.block.fraction});
  };
  parallel::RunPipeline<Job>(pool, {read, work, write});

  uint64_t rescored = 0;
  for (const auto& predictor : predictors) rescored += predictor ? predictor->rescored() : 0;
  observer.Note(
      fmt::format("{} lines, {} scored again on the exact path", lines_written, rescored));
}

}  // namespace latent::fasttext
