#include "lib/cli/lda/topic_training.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <sstream>

#include "formats/limits.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/io/decompress.h"
#include "lib/lda/files/topic_model_file.h"

namespace latent::cli {
namespace {

constexpr Range kPrior{lda::kMinPrior, lda::kMaxPrior};

}  // namespace

TopicTraining::TopicTraining(Command& command, int& threads) : command_(command) {
  command
      .Inputs("CORPUS", files_.inputs.paths,
              "Matrix Market or UCI, documents by terms; in several files, with one dictionary. "
              "With --update, also text")
      .Required();
  command
      .Input(
          "--vocab", files_.vocabulary,
          "Gives the topics their words: a dictionary from lda-corpus or gensim, or a word a line")
      .ShowDefault("the one that lda-corpus wrote with the corpus");
  DeclareTranspose(command, files_.transpose);
  command
      .Number("--topics", options_.topics, {1, formats::kMaxTopics},
              "Number of topics (required, except with --update)")
      .ShowDefault("");
  command.Input("--update", base_path_, "A model to add the corpus's documents to");
  DeclareCorpusFlags(command, files_.inputs, text_options_);
  command.Choice("--algorithm", options_.algorithm,
                 {{"vb", lda::Algorithm::kVariational}, {"gibbs", lda::Algorithm::kGibbs}},
                 "Online variational Bayes, which streams, or Gibbs sampling, in memory");
  DeclareVariational();
  DeclareGibbs();
  DeclarePriors();
  const auto evaluate = [this](const std::string& text) {
    options_.eval_every = ParseInRange<uint32_t>(text, {0});
    if (options_.eval_every > 0) command_.console().set_verbosity(Verbosity::kVerbose);
  };
  command.Custom("--eval-every", "N", evaluate,
                 "Report the fit every N updates or sweeps; implies -v");
  command.Text("--checkpoint", "FILE", options_.checkpoint,
               "Save the state here, and resume from it if it exists");
  command
      .Number("--checkpoint-every", options_.checkpoint_seconds, {0}, "Seconds between checkpoints")
      .Needs("--checkpoint");
  command.Seed(options_.seed);
  command.Threads(threads);
  command.Output(model_path_, "The model").Required();
}

void TopicTraining::DeclareVariational() {
  command_.Number("--passes", options_.passes, {1}, "vb: Passes over the corpus")
      .ShowDefault("enough for 320 updates, or until settled");
  command_
      .Number("--chunk-size,--chunksize", options_.chunksize, {1}, "vb: Documents in each update")
      .ShowDefault("by the size of the corpus, at most 2000");
  command_.Number("--iterations", options_.iterations, {1},
                  "vb: Most sweeps over a document in a pass");
  command_.Number("--gamma-threshold", options_.gamma_threshold, {0},
                  "vb: Stop sweeping once a document's topic counts change by less, on average");
  command_.Number("--decay", options_.decay, {0, 1},
                  "vb: Update t has the weight (offset + t) ^ -decay");
  command_.Number("--offset", options_.offset, {1}, "vb: Larger values damp the first updates");
  command_.Shorthand("--batch", options_.schedule, lda::Schedule::kBatch, "vb: Update once a pass");
  command_
      .Shorthand("--async", options_.schedule, lda::Schedule::kAsync,
                 "vb: Never wait for an update; the model then depends on -j")
      .Excludes("--batch");
}

void TopicTraining::DeclareGibbs() {
  command_.Number("--sweeps", options_.sweeps, {1}, "gibbs: Times that each token is sampled")
      .ShowDefault("1000, or until settled");
  command_.Choice("--device", options_.device,
                  {{"cpu", lda::DeviceKind::kCpu}, {"cuda", lda::DeviceKind::kCuda}},
                  "gibbs: Where to sample");
  command_.Choice("--gpu-split", options_.split,
                  {{"tokens", lda::GpuSplit::kTokens}, {"documents", lda::GpuSplit::kDocuments}},
                  "gibbs: What a GPU's warps get equal numbers of; documents is for comparison");
}

void TopicTraining::DeclarePriors() {
  command_
      .Custom(
          "--alpha", "X", [this](const std::string& text) { alpha_ = text; },
          "Prior count of each topic in a document: a number, a list with commas, symmetric, "
          "asymmetric or auto")
      .ShowDefault("5/topics, at most 0.1")
      .Suggest({"symmetric", "asymmetric", "auto"});
  const auto set_eta = [this](const std::string& text) {
    options_.learn_eta = text == "auto";
    if (!options_.learn_eta) options_.eta = ParseInRange<double>(text, kPrior);
  };
  command_.Custom("--eta", "X", set_eta, "Prior count of each term in a topic, or auto")
      .ShowDefault("0.02")
      .Suggest({"auto"});
}

void TopicTraining::Prepare(const parallel::Ranks& ranks) {
  CheckFlags(ranks);
  if (ranks.is_first()) {
    output_.emplace(command_.OpenOutput(model_path_, data::FileFormat::kBinary));
    // Finds a bad path now, and not when the first checkpoint is due.
    if (!options_.checkpoint.empty())
      command_.OpenOutput(options_.checkpoint, data::FileFormat::kBinary);
  }
  if (!base_path_.empty()) base_ = lda::OpenTopicModel(base_path_);
  SetTopics();
  if (alpha_) SetAlpha(*alpha_);
}

void TopicTraining::CheckFlags(const parallel::Ranks& ranks) {
  const std::vector<std::string> for_text = {"--field",    "--encoding",   "--plain",
                                             "--on-error", "--stop-words", "--min-df"};
  if (base_path_.empty())
    command_.Refuse(for_text, "needs --update; lda-corpus reads a new model's text");
  if (command_.Given("--vocab") || files_.transpose)
    command_.Refuse(for_text, "is for text, not for a matrix");
  const bool on_gpu = options_.device == lda::DeviceKind::kCuda;
  if (options_.algorithm == lda::Algorithm::kGibbs) {
    command_.Refuse({"--passes", "--chunksize", "--iterations", "--gamma-threshold", "--decay",
                     "--offset", "--batch", "--async"},
                    "needs --algorithm vb; Gibbs sampling has --sweeps");
  } else {
    command_.Refuse({"--sweeps"}, "needs --algorithm gibbs");
    if (on_gpu) throw UsageError("--device cuda needs --algorithm gibbs");
  }
  if (!on_gpu) command_.Refuse({"--gpu-split"}, "needs --device cuda");
  if (command_.Given("--async") && !options_.checkpoint.empty()) {
    throw UsageError("--async cannot be resumed; leave out --checkpoint");
  }
  if (options_.checkpoint == io::kStandardStream) throw UsageError("--checkpoint needs a file");
  if (ranks.size() == 1) return;
  if (command_.Given("--async")) throw UsageError("ranks update in step; leave out --async");
  if (std::ranges::count(files_.inputs.paths, io::kStandardStream) > 0 ||
      files_.vocabulary == io::kStandardStream || base_path_ == io::kStandardStream) {
    throw UsageError("only the first rank has standard input; name a file");
  }
}

void TopicTraining::SetTopics() {
  if (!base_ && options_.topics == 0) throw UsageError("--topics is required");
  if (!base_) return;
  if (options_.topics != 0 && options_.topics != base_->topics) {
    throw UsageError(fmt::format("--topics: the model to update has {}", base_->topics));
  }
  options_.topics = base_->topics;
}

void TopicTraining::SetAlpha(const std::string& text) try {
  std::vector<float>& alpha = options_.alpha;
  options_.learn_alpha = text == "auto";
  if (text == "symmetric") alpha = {1.0F / options_.topics};
  if (text == "asymmetric") alpha = lda::AsymmetricAlpha(options_.topics);
  if (options_.learn_alpha || !alpha.empty()) return;
  std::istringstream list(text);
  for (std::string number; std::getline(list, number, ',');) {
    alpha.push_back(ParseInRange<double>(number, kPrior));
  }
  if (alpha.size() != 1 && alpha.size() != options_.topics) {
    throw UsageError(fmt::format("{} numbers for {} topics", alpha.size(), options_.topics));
  }
} catch (const UsageError& error) {
  throw UsageError(
      fmt::format("--alpha: {}; it can also be symmetric, asymmetric or auto", error.what()));
}

void TopicTraining::Train(parallel::Ranks& ranks, int threads) {
  command_.context().threads = threads;
  parallel::ThreadPool pool(threads);
  const formats::TopicModel model =
      lda::Train(files_, text_options_, options_, {pool, command_.console(), ranks},
                 base_ ? &*base_ : nullptr);
  if (!output_) return;
  formats::WriteTopicModel(model, output_->sink());
  output_->Commit();
  if (!options_.checkpoint.empty()) std::filesystem::remove(options_.checkpoint);
}

}  // namespace latent::cli
