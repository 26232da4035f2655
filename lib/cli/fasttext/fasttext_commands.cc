#include "lib/cli/fasttext/fasttext_commands.h"

#include <functional>
#include <string>
#include <utility>

#include "formats/fasttext/word_vectors.h"
#include "lib/cli/fasttext/example_flags.h"
#include "lib/cli/fasttext/training_command.h"
#include "lib/fasttext/files/load.h"
#include "lib/fasttext/files/model_text.h"
#include "lib/fasttext/files/predict_stream.h"
#include "lib/fasttext/files/score_report.h"
#include "lib/fasttext/files/vector_queries.h"
#include "lib/io/input.h"
#include "lib/parallel/resources.h"

namespace latent::cli {
namespace {

using Runner = decltype(Subcommand::run);
using fasttext::LoadModel;
using formats::ModelKind;
using QueryKind = fasttext::VectorQueries::Kind;

data::RecordInputs FastTextInputs(const std::string& path) {
  data::RecordInputs inputs{.paths = {path}};
  ReadAsFastText(inputs);
  return inputs;
}

// fastText knows no prefix but its default once a model has been saved.
fasttext::Classifier LoadClassifier(const std::string& path, data::Context& context) {
  return fasttext::Classifier(LoadModel(path, context), std::string(fasttext::kDefaultLabelPrefix));
}

// Runs a command that writes to standard output.
int Print(Command& command, int argc, const char* const* argv,
          const std::function<void(io::Output&)>& work) {
  return command.Run(argc, argv, [&] {
    io::Output output = command.OpenOutput(io::kStandardStream, data::FileFormat::kText);
    work(output);
    output.Commit();
  });
}

// In fastText each of these four accepts the flags of the others.
Runner Training(ModelKind kind) {
  return [kind](Command& command, int argc, const char* const* argv) {
    TrainingCommand training(command, TrainingCommand::Dialect::kFastText);
    const QuantizingCommand quantizing(command);
    return command.Run(argc, argv, [&] {
      fasttext::TrainOptions& options = training.options();
      options.model = kind;
      options.exact = options.may_use_threads = true;
      ReadAsFastText(training.files().input.records);
      if (command.Given("--dsub")) training.tuning().dsub = quantizing.dsub();
      training.Open();
      training.Write(training.Train());
      io::CommitTogether(training.outputs());
    });
  };
}

int Quantizing(Command& command, int argc, const char* const* argv) {
  TrainingCommand training(command, TrainingCommand::Dialect::kFastText);
  QuantizingCommand quantizing(command);
  return command.Run(argc, argv, [&] {
    io::Output output = command.OpenOutput(training.prefix() + ".ftz", data::FileFormat::kBinary);
    const fasttext::TrainOptions& given = training.options();
    const fasttext::TrainOptions retraining{.exact = true,
                                            .may_use_threads = true,
                                            .label = given.label,
                                            .epoch = given.epoch,
                                            .lr = given.lr};
    ReadAsFastText(training.files().input.records);
    const fasttext::Model model = LoadModel(training.prefix() + ".bin", command.context());
    quantizing.Run(model, training.files().input, retraining).Write(output.sink());
    output.Commit();
  });
}

struct LabellingArguments {
  explicit LabellingArguments(Command& command) {
    command.Input("MODEL", model, "A fastText classifier").Required();
    command.Input("FILE", text, "Text, or - for standard input").Required();
    command.LabelCount("K", k);
    command.Number("THRESHOLD", threshold, {}, "Leave out less probable labels");
    const auto set_threads = [&command](const std::string& number) {
      const int threads = ParseInRange<int>(number, {0, parallel::kMaxThreads});
      if (threads > 0) command.context().threads = threads;
    };
    command.Custom("THREADS", "N", set_threads, "Threads").ShowDefault("all usable CPUs");
  }

  fasttext::Query Query(bool with_probabilities) const {
    return {static_cast<size_t>(k), threshold, with_probabilities};
  }

  std::string model;
  std::string text;
  int64_t k = 1;
  float threshold = 0;
};

Runner Predicting(bool with_probabilities) {
  return [with_probabilities](Command& command, int argc, const char* const* argv) {
    LabellingArguments arguments(command);
    return command.Run(argc, argv, [&] {
      data::RecordOutputs outputs;
      outputs.kept.emplace(command.OpenOutput(io::kStandardStream, data::FileFormat::kText));
      const fasttext::Classifier classifier = LoadClassifier(arguments.model, command.context());
      fasttext::PredictStream(
          {.inputs = FastTextInputs(arguments.text),
           .stage = {.classifier = &classifier, .query = arguments.Query(with_probabilities)},
           .exact = true},
          outputs, command.context());
      io::CommitTogether(outputs);
    });
  };
}

Runner Testing(bool by_label) {
  return [by_label](Command& command, int argc, const char* const* argv) {
    LabellingArguments arguments(command);
    return Print(command, argc, argv, [&](io::Output& output) {
      const fasttext::Classifier classifier = LoadClassifier(arguments.model, command.context());
      fasttext::Evaluation evaluation = fasttext::EvaluateFiles(
          classifier, {FastTextInputs(arguments.text)},
          {.query = arguments.Query(false), .exact = true}, command.context());
      output.Write(
          fasttext::ScoreReport{evaluation.card(), classifier.names(), arguments.k}.AsFastText(
              by_label));
    });
  };
}

Runner Querying(QueryKind kind) {
  return [kind](Command& command, int argc, const char* const* argv) {
    const bool prompts = kind == QueryKind::kNeighbours || kind == QueryKind::kAnalogies;
    fasttext::VectorQueries queries{.kind = kind, .prompts = prompts};
    std::string model;
    command.Input("MODEL", model, "Any fastText model; the queries come from standard input")
        .Required();
    if (prompts) command.Number("K", queries.k, {1}, "How many nearest words");
    return Print(command, argc, argv, [&](io::Output& output) {
      const fasttext::Vectors vectors{LoadModel(model, command.context())};
      if (kind == QueryKind::kAnalogies) output.WritePacked("Loading model " + model + "\n");
      fasttext::AnswerQueries(vectors, FastTextInputs(io::kStandardStream), queries, output,
                              command.context());
    });
  };
}

int PrintingNgrams(Command& command, int argc, const char* const* argv) {
  std::string model;
  std::string word;
  command.Input("MODEL", model, "Any fastText model").Required();
  command.Text("WORD", "", word, "The word to take apart").Required();
  return Print(command, argc, argv, [&](io::Output& output) {
    std::string lines;
    for (const auto& ngram : fasttext::Vectors(LoadModel(model, command.context())).Ngrams(word))
      formats::AppendVectorLine(lines, ngram.text, ngram.vector);
    output.Write(lines);
  });
}

int Dumping(Command& command, int argc, const char* const* argv) {
  using Part = fasttext::ModelPart;
  std::string model;
  Part part{};
  command.Input("MODEL", model, "Any fastText model").Required();
  command
      .Choice("PART", part,
              {{"args", Part::kSettings},
               {"dict", Part::kVocabulary},
               {"input", Part::kInput},
               {"output", Part::kOutput}},
              "args, dict, input or output")
      .Required();
  return Print(command, argc, argv, [&](io::Output& output) {
    fasttext::Dump(LoadModel(model, command.context()), part, output.sink());
  });
}

Subcommand Named(const std::string& name, std::string summary, const std::string& arguments,
                 Runner run) {
  const std::string command = "ft-compat " + name;
  return {{command, std::move(summary), command + " " + arguments}, std::move(run)};
}

}  // namespace

std::vector<Subcommand> FastTextCommands() {
  return {Named("supervised", "Train a classifier.", "-input labelled.txt -output news",
                Training(ModelKind::kSupervised)),
          Named("skipgram", "Train word vectors by skip-gram.", "-input wiki.txt -output wiki",
                Training(ModelKind::kSkipgram)),
          Named("cbow", "Train word vectors by CBOW.", "-input wiki.txt -output wiki",
                Training(ModelKind::kCbow)),
          Named("quantize", "Make PREFIX.ftz from PREFIX.bin.",
                "-input labelled.txt -output news -qnorm", Quantizing),
          Named("test", "Print precision and recall.", "news.bin test.txt",
                Testing(/*by_label=*/false)),
          Named("test-label", "Print precision and recall for each label.", "news.bin test.txt",
                Testing(/*by_label=*/true)),
          Named("predict", "Print the labels of each line.", "news.bin lines.txt",
                Predicting(/*with_probabilities=*/false)),
          Named("predict-prob", "Print the labels of each line, with probabilities.",
                "news.bin lines.txt 2 0.1", Predicting(/*with_probabilities=*/true)),
          Named("print-word-vectors", "Print the vector of each word.", "wiki.bin < words.txt",
                Querying(QueryKind::kWords)),
          Named("print-sentence-vectors", "Print the vector of each line.", "wiki.bin < lines.txt",
                Querying(QueryKind::kSentences)),
          Named("print-ngrams", "Print the n-grams of a word, with their vectors.", "wiki.bin king",
                PrintingNgrams),
          Named("nn", "Print the nearest words to each word.", "wiki.bin 5",
                Querying(QueryKind::kNeighbours)),
          Named("analogies", "Print the nearest words to A - B + C.", "wiki.bin 5",
                Querying(QueryKind::kAnalogies)),
          Named("dump", "Print a part of a model as text.", "news.bin args", Dumping)};
}

}  // namespace latent::cli
