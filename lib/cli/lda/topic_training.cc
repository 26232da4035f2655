#include "lib/cli/lda/topic_training.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "formats/limits.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/cli/memory_flags.h"
#include "lib/cli/record_flags.h"
#include "lib/lda/files/topic_model_file.h"

namespace latent::cli {
namespace {

void DeclareVariational(Command& command, lda::TrainOptions& options) {
  command.Number("--passes", options.passes, {1}, "vb: Passes over the corpus")
      .ShowDefault("enough for 320 updates, or until settled");
  command.Number("--chunk-size,--chunksize", options.chunksize, {1}, "vb: Documents in each update")
      .ShowDefault("by the size of the corpus, at most 2000");
  command.Number("--iterations", options.iterations, {1},
                 "vb: Most sweeps over a document in a pass");
  command.Number("--gamma-threshold", options.gamma_threshold, {0},
                 "vb: Stop sweeping once a document's topic counts change by less, on average");
  command.Number(
      "--decay", options.decay, {0, 1},
      "vb: Update t has the weight (offset + t) ^ -decay, or less after a spectral start");
  command.Number("--offset", options.offset, {1}, "vb: Larger values damp the first updates");
  command.Shorthand("--batch", options.schedule, lda::Schedule::kBatch, "vb: Update once a pass");
  command
      .Shorthand("--async", options.schedule, lda::Schedule::kAsync,
                 "vb: Never wait for an update; the model then depends on -j")
      .Excludes("--batch")
      .Excludes("--checkpoint");
}

void DeclareGibbs(Command& command, lda::TrainOptions& options) {
  command.Number("--sweeps", options.sweeps, {1}, "gibbs: Times that each token is sampled")
      .ShowDefault("1000, or until settled");
  command.Choice("--device", options.device,
                 {{"cpu", lda::DeviceKind::kCpu}, {"cuda", lda::DeviceKind::kCuda}},
                 "gibbs: Where to sample");
  command.Choice("--gpu-split", options.gpu_split,
                 {{"tokens", lda::GpuSplit::kTokens}, {"documents", lda::GpuSplit::kDocuments}},
                 "gibbs: What a GPU's warps get equal numbers of; documents is for comparison");
}

}  // namespace

TopicTraining::TopicTraining(Command& command) : command_(command) {
  command
      .Inputs("CORPUS", files_.corpus.records.paths,
              "Text, folders, JSON Lines or tables; or Matrix Market or UCI, documents by terms, "
              "in any number of files with one dictionary")
      .Required();
  command
      .Input(
          "--vocab", files_.vocab,
          "Gives the topics their words: a dictionary from lda-corpus or gensim, or a word a line")
      .ShowDefault("the one that lda-corpus wrote with the corpus");
  DeclareTranspose(command, files_.transpose);
  command
      .Number("--topics", options_.topics, {1, formats::kMaxTopics},
              "Number of topics (required, except with --update or --init, where more add topics)")
      .ShowDefault("");
  command.Input("--update", update_, "A model to add the corpus's documents to; -o may replace it");
  command
      .Number("--forget", options_.forget, {kAboveZero, 1},
              "First multiply that model's counts by this, to age them")
      .Needs("--update");
  command
      .Input("--init", init_,
             "Train anew from this model's topics, and keep their numbers and names")
      .Excludes("--update");
  DeclareCorpusFlags(command, files_.corpus);
  DeclareIdField(command, files_.corpus.records);
  DeclareWordFlags(command, files_.corpus.options);
  model_flags_.emplace(command, options_);
  command
      .Choice("--start", options_.start,
              {{"spectral", lda::Start::kSpectral}, {"random", lda::Start::kRandom}},
              "The first topics: found from the corpus, which makes seeds agree, or quick")
      .ShowDefault(
          "spectral, but random with --passes, --sweeps, over 200 topics, or under 2 documents a "
          "topic");
  DeclareVariational(command, options_);
  DeclareGibbs(command, options_);
  const auto evaluate = [this](const std::string& text) {
    options_.eval_every = ParseInRange<uint32_t>(text, {0});
    if (options_.eval_every > 0) command_.console().set_verbosity(Verbosity::kVerbose);
  };
  command.Custom("--eval-every", "N", evaluate,
                 "Report the fit every N updates or sweeps; implies -v");
  command.Text("--checkpoint", "FILE", files_.checkpoint,
               "Save the state here, and resume from it if it exists");
  command.Number("--checkpoint-every", files_.checkpoint_every, {0}, "Seconds between checkpoints")
      .Needs("--checkpoint");
  DeclareMaxMemory(command);
  DeclareTempDir(command);
  command.Seed(options_.seed);
  command.Threads();
  command.Output(model_path_, "The model").Required();
}

void TopicTraining::Prepare(const parallel::Ranks& ranks) {
  CheckFlags(ranks);
  PrepareTempDir(command_);
  if (ranks.is_first()) OpenOutputs();
  model_flags_->ReadFiles();
  if (const std::string path = update_ + init_; !path.empty())
    earlier_ = lda::OpenTopicModel(path, command_.context());
  if (earlier_ && !init_.empty()) options_.init = &*earlier_;
  options_.topics = lda::Checked(options_, base(), ranks.size()).topics;
}

void TopicTraining::OpenOutputs() {
  const std::string earlier = update_ + init_;
  if (model_path_ != io::kStandardStream && earlier != io::kStandardStream &&
      IdentifyFile(earlier) == IdentifyFile(model_path_)) {
    replaced_ = IdentifyFile(earlier);
    command_.ReleaseInput(earlier);
  }
  output_.emplace(command_.OpenOutput(model_path_, data::FileFormat::kBinary));
  // Finds a bad path now, and not when the first checkpoint is due.
  if (!files_.checkpoint.empty()) command_.OpenOutput(files_.checkpoint, data::FileFormat::kBinary);
}

void TopicTraining::CheckFlags(const parallel::Ranks& ranks) const {
  if (command_.Given("--vocab") || files_.transpose) {
    command_.Refuse({"--field", "--encoding", "--plain", "--on-error", "--stop-words", "--min-df"},
                    "is for text, not for a matrix");
  }
  if (!update_.empty()) RefuseNewRules(command_, "--update");
  if (options_.algorithm == lda::Algorithm::kGibbs) {
    command_.Refuse({"--passes", "--chunksize", "--iterations", "--gamma-threshold", "--decay",
                     "--offset", "--batch", "--async"},
                    "needs --algorithm vb; Gibbs sampling has --sweeps");
  } else {
    command_.Refuse({"--sweeps"}, "needs --algorithm gibbs");
  }
  if (options_.device != lda::DeviceKind::kCuda)
    command_.Refuse({"--gpu-split"}, "needs --device cuda");
  if (options_.algorithm == lda::Algorithm::kGibbs &&
      (options_.device == lda::DeviceKind::kCuda || ranks.size() > 1)) {
    command_.Refuse({"--max-memory"}, "cannot limit Gibbs sampling on a GPU or on several ranks");
  }
  if (files_.checkpoint == io::kStandardStream) throw UsageError("--checkpoint needs a file");
  if (ranks.size() == 1) return;
  if (std::ranges::count(files_.corpus.records.paths, io::kStandardStream) > 0 ||
      files_.vocab == io::kStandardStream || model_flags_->reads_standard_input() ||
      update_ + init_ == io::kStandardStream) {
    throw UsageError("only the first rank has standard input; name a file");
  }
}

void TopicTraining::Train(parallel::Ranks& ranks) {
  const formats::TopicModel model = lda::Train(files_, options_, base(), command_.context(), ranks);
  if (!output_) return;
  formats::WriteTopicModel(model, output_->sink());
  std::vector<io::PendingFile*> drafts;
  output_->Finish(drafts);
  if (replaced_ && IdentifyFile(model_path_) != replaced_) {
    throw formats::Classify(formats::Failure::kChangedFile,
                            data::DataError(model_path_, "another run has replaced it meanwhile",
                                            "run this one again"));
  }
  io::PendingFile::Publish(drafts);
  if (!files_.checkpoint.empty())
    std::filesystem::remove(std::filesystem::weakly_canonical(files_.checkpoint));
}

}  // namespace latent::cli
