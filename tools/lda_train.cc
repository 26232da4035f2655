// lda-train: finds the topics of a Matrix Market corpus.
#include <fmt/core.h>

#include <filesystem>
#include <optional>
#include <sstream>
#include <string>

#include "formats/topic_model.h"
#include "lib/cli/command.h"
#include "lib/data/topic_model_file.h"
#include "lib/lda/train.h"

namespace latent {
namespace {

constexpr cli::Range kPrior{lda::kSmallestPrior, lda::kLargestPrior};

void DeclareSchedule(cli::Command& command, lda::TrainOptions& options) {
  command.Number("--passes", options.passes, {1}, "Passes over the corpus")
      .ShowDefault("enough for 320 updates");
  command.Number("--chunksize", options.chunksize, {1}, "Documents in each update")
      .ShowDefault("by the size of the corpus, at most 2000");
  command.Number("--iterations", options.iterations, {1}, "Most sweeps over a document in a pass");
  command.Number("--gamma-threshold", options.gamma_threshold, {0},
                 "Stop sweeping once a document's topic counts change by less, on average");
  command.Number("--decay", options.decay, {0, 1}, "Update t has the weight (offset + t) ^ -decay");
  command.Number("--offset", options.offset, {1}, "Larger values damp the first updates");
  const auto evaluate = [&](const std::string& text) {
    options.eval_every = cli::ParseInRange<uint32_t>(text, {0});
    if (options.eval_every > 0) command.console().set_verbosity(cli::Verbosity::kVerbose);
  };
  command.Custom("--eval-every", "N", evaluate,
                 "Report the perplexity every N updates; implies -v");
}

lda::Schedule ChooseSchedule(bool batch, bool async) {
  if (batch && async) throw cli::UsageError("choose --batch or --async, not both");
  if (batch) return lda::Schedule::kBatch;
  return async ? lda::Schedule::kAsync : lda::Schedule::kOnline;
}

void SetAlpha(const std::string& text, lda::TrainOptions& options) try {
  options.learn_alpha = text == "auto";
  if (text == "symmetric") options.alpha = {1.0F / options.topics};
  if (text == "asymmetric") options.alpha = lda::AsymmetricAlpha(options.topics);
  if (options.learn_alpha || !options.alpha.empty()) return;
  std::istringstream list(text);
  for (std::string number; std::getline(list, number, ',');) {
    options.alpha.push_back(cli::ParseInRange<double>(number, kPrior));
  }
  if (options.alpha.size() != 1 && options.alpha.size() != options.topics) {
    throw cli::UsageError(
        fmt::format("{} numbers for {} topics", options.alpha.size(), options.topics));
  }
} catch (const cli::UsageError& error) {
  throw cli::UsageError(
      fmt::format("--alpha: {}; it can also be symmetric, asymmetric or auto", error.what()));
}

void SetTopics(const std::optional<formats::TopicModel>& base, lda::TrainOptions& options) {
  if (!base && options.topics == 0) throw cli::UsageError("--topics is required");
  if (!base) return;
  if (options.topics != 0 && options.topics != base->topics) {
    throw cli::UsageError(fmt::format("--topics: the model to update has {}", base->topics));
  }
  options.topics = base->topics;
}

// Finds a bad path now, and not when the first checkpoint is due.
void CheckCheckpoint(cli::Command& command, const lda::TrainOptions& options) {
  if (options.schedule == lda::Schedule::kAsync) {
    throw cli::UsageError("--async cannot be resumed; leave out --checkpoint");
  }
  if (options.checkpoint == io::kStandardStream) throw cli::UsageError("--checkpoint needs a file");
  command.OpenOutput(options.checkpoint);
}

}  // namespace
}  // namespace latent

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "lda-train",
       .summary = "Finds the topics of a corpus, by online collapsed variational Bayes.",
       .example = "lda-train news.mm.bz2 --vocab news_wordids.txt --topics 100 -o news.lda\n"
                  "lda-train today.mm --vocab today_wordids.txt --update news.lda -o newer.lda"});
  lda::CorpusFiles files;
  lda::TrainOptions options;
  std::optional<std::string> alpha;
  std::string base_path;
  std::string model_path;
  bool batch = false;
  bool async = false;
  int threads = 0;
  const auto set_eta = [&](const std::string& text) {
    options.learn_eta = text == "auto";
    if (!options.learn_eta) options.eta = cli::ParseInRange<double>(text, kPrior);
  };
  command.Input("CORPUS", files.matrix, "Matrix Market or UCI, documents by terms").Required();
  command.Input("--vocab", files.vocabulary,
                "The words of the terms: a gensim text dictionary, or one a line");
  command.Switch("--transpose", files.transpose, "The corpus is terms by documents");
  command
      .Number("--topics", options.topics, {1, formats::kMostTopics},
              "Number of topics (required, except with --update)")
      .ShowDefault("");
  command.Input("--update", base_path, "A model to add the corpus's documents to");
  DeclareSchedule(command, options);
  command.Switch("--batch", batch, "Update once a pass");
  command.Switch("--async", async, "Never wait for an update; the model then depends on -j");
  command
      .Custom(
          "--alpha", "X", [&](const std::string& text) { alpha = text; },
          "Prior count of each topic in a document: a number, a list with commas, symmetric, "
          "asymmetric or auto")
      .ShowDefault("5/topics, at most 0.1");
  command.Custom("--eta", "X", set_eta, "Prior count of each term in a topic, or auto")
      .ShowDefault("0.02");
  command.Text("--checkpoint", "FILE", options.checkpoint,
               "Save the state here, and resume from it if it exists");
  command.Number("--checkpoint-every", options.checkpoint_seconds, {0},
                 "Seconds between checkpoints");
  command.Seed(options.seed);
  command.Threads(threads);
  command.Output(model_path, "The model").Required();

  return command.Run(argc, argv, [&] {
    options.schedule = ChooseSchedule(batch, async);
    io::Output output = command.OpenOutput(model_path, cli::Command::Content::kBinary);
    if (!options.checkpoint.empty()) CheckCheckpoint(command, options);
    std::optional<formats::TopicModel> base;
    if (!base_path.empty()) base = data::OpenTopicModel(base_path);
    SetTopics(base, options);
    if (alpha) SetAlpha(*alpha, options);
    parallel::ThreadPool pool(threads);
    formats::WriteTopicModel(
        lda::Train(files, options, pool, command.console(), base ? &*base : nullptr),
        output.sink());
    output.Commit();
    if (!options.checkpoint.empty()) std::filesystem::remove(options.checkpoint);
  });
}
