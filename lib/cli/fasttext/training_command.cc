#include "lib/cli/fasttext/training_command.h"

#include <algorithm>
#include <optional>

#include "formats/limits.h"
#include "formats/text.h"
#include "lib/cli/fasttext/evaluation_command.h"
#include "lib/cli/fasttext/example_flags.h"
#include "lib/fasttext/files/model_text.h"
#include "lib/fasttext/train/trainer.h"

namespace latent::cli {
namespace {

using formats::Loss;

// fastText reads -lr and -t as floats, although their defaults are doubles. So -lr 0.1 trains
// another model than the default does, and ours must too.
Flag& DeclareFloat(Command& command, const std::string& name, std::optional<double>& value,
                   const std::string& help) {
  const auto assign = [&value](const std::string& text) {
    value = ParseInRange<float>(text, {kAboveZero});
  };
  return command.Custom(name, "X", assign, help);
}

// One of the engine's kIntegerOptions, with its range and its defaults.
Flag& DeclareInteger(Command& command, const std::string& name, fasttext::TrainOptions& options,
                     const std::string& help) {
  const auto& option =
      *std::ranges::find(fasttext::kIntegerOptions, name, &fasttext::IntegerOption::name);
  const auto assign = [&options, &option](const std::string& text) {
    Range range{static_cast<double>(option.min)};
    if (option.max < INT32_MAX) range.most = option.max;
    options.*option.field = ParseInRange<int32_t>(text, range);
  };
  const int32_t usual = fasttext::TrainOptions().Settings().*option.setting;
  const int32_t for_vectors =
      fasttext::TrainOptions{formats::ModelKind::kSkipgram}.Settings().*option.setting;
  return command.Custom("--" + name, "N", assign, help)
      .ShowDefault(usual == for_vectors ? fmt::to_string(usual)
                                        : fmt::format("{}; {} for vectors", usual, for_vectors));
}

}  // namespace

void DeclareScheduleFlags(Command& command, fasttext::TrainOptions& options) {
  DeclareInteger(command, "epoch", options, "Passes over the text")
      .ShowDefault("5, or more for a small corpus");
  DeclareFloat(command, "--lr", options.lr, "Learning rate at the start")
      .ShowDefault("0.1 to 1, to suit the corpus; 0.05 for vectors");
}

void ModelOutputs::Finish(std::vector<io::PendingFile*>& drafts) {
  for (std::optional<io::Output>* output : {&words, &targets, &whole}) {
    if (*output) (*output)->Finish(drafts);
  }
}

TrainingCommand::TrainingCommand(Command& command, Dialect dialect)
    : command_(command), dialect_(dialect) {
  const bool is_own = dialect == Dialect::kOwn;
  if (is_own) {
    DeclareExamplePaths(command, "--input", files_.input,
                        "Examples, in a file or a folder of files; repeat it for more");
    DeclareFurtherExampleFlags(command, files_.input);
  } else {
    command
        .Input("--input", files_.input.records.paths.emplace_back(),
               "Examples, in a file or a folder of files")
        .Required();
  }
  command.OutputPrefix(prefix_, "The model is written to PREFIX.bin").required = !is_own;
  command.Switch("--saveOutput", save_output_, "Also write the output matrix to PREFIX.output");
  DeclareExampleFlags(command, files_.input, options_.label);
  command.Switch("--shuffle", options_.shuffle,
                 "Put the lines in a random order even for word vectors or exact training");
  DeclareModelFlags();
  DeclareAugmentationFlags();
  DeclareAutotuneFlags();
  command.Number("--seed", options_.seed, {}, "Random seed");
  command.Threads("--thread");
  command.VerbosityLevel();
  if (!is_own) return;
  command.Declared("--saveOutput").Needs("--output");
  for (const char* name : {"--cropMin", "--cropMax", "--cropUnit"})
    command.Declared(name).Needs("--cropProb");
  for (const char* name : {"--autotune-duration", "--autotune-metric", "--autotune-predictions",
                           "--autotune-modelsize"})
    command.Declared(name).Needs("--autotune-validation");
}

void TrainingCommand::DeclareModelFlags() {
  Command& command = command_;
  DeclareInteger(command, "minCount", options_, "Drop words that are rarer");
  command.Number("--minCountLabel", options_.min_count_label, {0}, "Drop labels that are rarer");
  DeclareInteger(command, "wordNgrams", options_, "Longest word n-gram");
  DeclareInteger(command, "minn", options_, "Shortest character n-gram");
  DeclareInteger(command, "maxn", options_, "Longest character n-gram");
  DeclareInteger(command, "bucket", options_, "Hash buckets for n-grams");
  DeclareInteger(command, "dim", options_, "Size of the vectors");
  DeclareScheduleFlags(command, options_);
  DeclareInteger(command, "lrUpdateRate", options_,
                 "Tokens between rate updates, in exact training");
  command
      .Choice("--loss", options_.loss,
              {{"softmax", Loss::kSoftmax},
               {"hs", Loss::kHierarchical},
               {"ns", Loss::kNegativeSampling},
               {"ova", Loss::kOneVsAll},
               {"one-vs-all", Loss::kOneVsAll}},
              "Loss function")
      .ShowDefault("softmax; ns for vectors");
  DeclareInteger(command, "neg", options_, "Negative samples, for -loss ns");
  DeclareInteger(command, "ws", options_, "Words on each side that are context, for vectors");
  DeclareFloat(command, "-t", options_.t, "Words more frequent than this are sampled, for vectors")
      .ShowDefault("0.0001");
  Flag& pretrained = command.Input("--pretrainedVectors", files_.pretrained_vectors,
                                   "Start from these .vec vectors");
  pretrained.assign = [assign = pretrained.assign](const std::string& path) {
    if (!path.empty()) assign(path);  // Scripts pass fastText's default, the empty name.
  };
}

void TrainingCommand::DeclareAugmentationFlags() {
  using Unit = fasttext::Augmentation::Unit;
  fasttext::Augmentation& augmentation = options_.augmentation;
  command_.Number("--cropProb", augmentation.crop_prob, {0, 1},
                  "Chance of learning from only a part of a line");
  command_.Number("--cropMin", augmentation.crop_min, {1, 1e9}, "Least length of that part");
  command_.Number("--cropMax", augmentation.crop_max, {0, 1e9}, "Greatest length of that part")
      .ShowDefault("");
  command_.Choice("--cropUnit", augmentation.crop_unit,
                  {{"char", Unit::kCharacter}, {"word", Unit::kWord}}, "Unit of those lengths");
  command_.Number("--normProb", augmentation.norm_prob, {0, 1},
                  "Chance of dropping case, digits and punctuation");
}

void TrainingCommand::DeclareAutotuneFlags() {
  const auto set_metric = [this](const std::string& text) {
    tuning_.metric = fasttext::Metric(text);
  };
  const auto set_size = [this](const std::string& text) {
    tuning_.modelsize = fasttext::ParseModelSize(text);
  };
  command_.Input("--autotune-validation", files_.validation,
                 "Search for the flags that do best on these examples");
  command_.Number("--autotune-duration", tuning_.duration, {kAboveZero}, "Seconds to search");
  command_.Custom("--autotune-metric", "NAME", set_metric, "As ft-eval's --metric")
      .ShowDefault("f1")
      .Suggest(MetricSuggestions());
  command_.LabelCount("--autotune-predictions", tuning_.predictions);
  command_.Custom("--autotune-modelsize", "SIZE", set_size,
                  "Write PREFIX.ftz, of at most 500k or 2M, say");
}

void TrainingCommand::Open() {
  if (files_.validation.empty()) tuning_.modelsize = 0;
  options_.Check(!files_.validation.empty());
  options_.may_stay_narrow =
      dialect_ == Dialect::kOwn && !save_output_ && files_.validation.empty();
  if (prefix_.empty()) return;

  const char* suffix = tuning_.modelsize > 0 ? ".ftz" : ".bin";
  const bool has_words = dialect_ == Dialect::kFastText || !options_.is_supervised();
  const bool is_file_name = prefix_.ends_with(suffix) || (has_words && prefix_.ends_with(".vec"));
  if (is_file_name && dialect_ == Dialect::kOwn) prefix_.resize(prefix_.rfind('.'));
  if (has_words) outputs_.words = command_.OpenOutput(prefix_ + ".vec", data::FileFormat::kText);
  if (save_output_)
    outputs_.targets = command_.OpenOutput(prefix_ + ".output", data::FileFormat::kText);
  outputs_.whole = command_.OpenOutput(prefix_ + suffix, data::FileFormat::kBinary);
}

fasttext::Model TrainingCommand::Train() {
  return fasttext::TrainOnFiles(files_, options_, tuning_, command_.context());
}

void TrainingCommand::Write(const fasttext::Model& model) {
  auto& [words, targets, whole] = outputs_;
  constexpr size_t kLargeModelFloats = 64 << 20;
  if (!whole) return;
  if (formats::RowsOf(model.parts().input) * options_.Settings().dim > kLargeModelFloats)
    whole->BypassCache();
  fasttext::WriteTrained(model, options_, command_.context(), whole->sink());
  if (words) fasttext::WriteWordVectors(model, command_.context(), words->sink());
  if (targets) fasttext::WriteOutputVectors(model, command_.context(), targets->sink());
}

QuantizingCommand::QuantizingCommand(Command& command) : command_(command) {
  command.Number("--cutoff", options_.cutoff, {}, "Keep this many words and n-grams")
      .ShowDefault("all");
  command.Switch("--retrain", retrain_, "Train those again, on -input");
  command.Number("--dsub", options_.dsub, {1, formats::kMaxDimensions},
                 "Dimensions for each byte of code");
  command.Switch("--qnorm", options_.qnorm, "Quantize the rows' lengths apart");
  command.Switch("--qout", options_.qout, "Quantize the output matrix too");
}

fasttext::Model QuantizingCommand::Run(const fasttext::Model& model,
                                       const fasttext::ExampleInputs& input,
                                       const fasttext::TrainOptions& retraining) {
  if (retrain_ && input.records.paths.empty() && input.classes.empty())
    throw UsageError("-retrain needs -input");
  if (retrain_ && options_.cutoff == 0)
    command_.console().Warn("-retrain does nothing without -cutoff");
  if (retrain_) {
    options_.retrain = [&](const fasttext::Model& pruned) {
      return fasttext::RetrainOnFiles(pruned, input, retraining, command_.context());
    };
  }
  return fasttext::Quantize(model, options_, command_.context());
}

}  // namespace latent::cli
