#include "lib/cli/fasttext_commands.h"

#include "formats/word_vectors.h"
#include "lib/cli/training_command.h"
#include "lib/fasttext/evaluate/evaluate.h"
#include "lib/fasttext/evaluate/score_report.h"
#include "lib/fasttext/predict/predict_stream.h"
#include "lib/fasttext/vectors/model_text.h"
#include "lib/fasttext/vectors/vector_queries.h"
#include "lib/parallel/resources.h"

namespace latent::cli {
namespace {

using Runner = decltype(FastTextCommand::run);
using fasttext::Model;
using formats::ModelKind;
using QueryKind = fasttext::VectorQueries::Kind;

// Runs a command that writes to standard output.
int Print(Command& command, int argc, const char* const* argv,
          const std::function<void(io::Output&)>& work) {
  return command.Run(argc, argv, [&] {
    io::Output output = command.OpenOutput(io::kStandardStream);
    work(output);
    output.Commit();
  });
}

// In fastText each of these four accepts the flags of the others.
Runner Training(ModelKind kind) {
  return [kind](Command& command, int argc, const char* const* argv) {
    TrainingCommand training(command);
    const QuantizingCommand quantizing(command);
    training.options().settings.kind = kind;
    return command.Run(argc, argv, [&] {
      training.tuning().slice_width = quantizing.slice_width();
      training.Run(/*always_vec=*/true);
    });
  };
}

int Quantizing(Command& command, int argc, const char* const* argv) {
  TrainingCommand training(command);
  QuantizingCommand quantizing(command);
  return command.Run(argc, argv, [&] {
    io::Output output = command.OpenOutput(training.prefix() + ".ftz");
    const fasttext::TrainOptions& given = training.options();
    quantizing.Run(training.prefix() + ".bin",
                   {.input = given.input,
                    .format = given.format,
                    .settings = {.epochs = given.settings.epochs},
                    .rate = given.rate,
                    .threads = given.threads},
                   output);
    output.Commit();
  });
}

struct LabellingArguments {
  explicit LabellingArguments(Command& command) {
    command.Input("MODEL", model, "A supervised model").Required();
    command.Input("FILE", text, "Text, or - for standard input").Required();
    command.LabelCount("K", k);
    command.Number("THRESHOLD", threshold, {}, "Leave out less probable labels");
    command.Number("THREADS", threads, {0, 4096}, "Threads").ShowDefault("all usable CPUs");
  }

  fasttext::Query Query(bool with_probabilities) const {
    return {static_cast<size_t>(k), threshold, with_probabilities};
  }
  int Threads() const { return threads > 0 ? threads : parallel::UsableCpus(); }

  std::string model;
  std::string text;
  int64_t k = 1;
  float threshold = 0;
  int threads = 0;
};

Runner Predicting(bool with_probabilities) {
  return [with_probabilities](Command& command, int argc, const char* const* argv) {
    LabellingArguments arguments(command);
    return Print(command, argc, argv, [&](io::Output& output) {
      const fasttext::PredictOptions options{.query = arguments.Query(with_probabilities),
                                             .exact = true,
                                             .threads = arguments.Threads()};
      fasttext::PredictStream(fasttext::Classifier(Model(arguments.model)), {arguments.text},
                              options, {.kept = &output}, command.console());
    });
  };
}

Runner Testing(bool by_label) {
  return [by_label](Command& command, int argc, const char* const* argv) {
    LabellingArguments arguments(command);
    return Print(command, argc, argv, [&](io::Output& output) {
      const fasttext::Classifier classifier{Model(arguments.model)};
      const fasttext::Scorecard card = fasttext::EvaluateFile(
          classifier, arguments.text,
          {.query = arguments.Query(false), .threads = arguments.Threads()}, command.console());
      output.Write(
          fasttext::ScoreReport{card, classifier.names(), arguments.k}.AsFastText(by_label));
    });
  };
}

Runner Querying(QueryKind kind) {
  return [kind](Command& command, int argc, const char* const* argv) {
    const bool prompts = kind == QueryKind::kNeighbours || kind == QueryKind::kAnalogies;
    fasttext::VectorQueries queries{
        .kind = kind, .prompts = prompts, .threads = parallel::UsableCpus()};
    std::string model;
    command.Input("MODEL", model, "Any model; the queries come from standard input").Required();
    if (prompts) command.Number("K", queries.k, {1}, "How many nearest words");
    return Print(command, argc, argv, [&](io::Output& output) {
      const fasttext::Vectors vectors{Model(model)};
      if (kind == QueryKind::kAnalogies) output.WritePacked("Loading model " + model + "\n");
      fasttext::AnswerQueries(vectors, {io::kStandardStream}, queries, output, command.console());
    });
  };
}

int PrintingNgrams(Command& command, int argc, const char* const* argv) {
  std::string model;
  std::string word;
  command.Input("MODEL", model, "Any model").Required();
  command.Text("WORD", "", word, "The word to take apart").Required();
  return Print(command, argc, argv, [&](io::Output& output) {
    std::string lines;
    for (const auto& ngram : fasttext::Vectors(Model(model)).Ngrams(word))
      formats::AppendVectorLine(lines, ngram.text, ngram.vector);
    output.Write(lines);
  });
}

int Dumping(Command& command, int argc, const char* const* argv) {
  using Part = fasttext::ModelPart;
  std::string model;
  Part part{};
  command.Input("MODEL", model, "Any model").Required();
  command
      .Choice("PART", part,
              {{"args", Part::kSettings},
               {"dict", Part::kVocabulary},
               {"input", Part::kInput},
               {"output", Part::kOutput}},
              "args, dict, input or output")
      .Required();
  return Print(command, argc, argv,
               [&](io::Output& output) { fasttext::Dump(Model(model), part, output.sink()); });
}

}  // namespace

const std::vector<FastTextCommand>& FastTextCommands() {
  static const std::vector<FastTextCommand> commands = {
      {"supervised", Training(ModelKind::kSupervised)},
      {"skipgram", Training(ModelKind::kSkipgram)},
      {"cbow", Training(ModelKind::kCbow)},
      {"quantize", Quantizing},
      {"test", Testing(/*by_label=*/false)},
      {"test-label", Testing(/*by_label=*/true)},
      {"predict", Predicting(/*with_probabilities=*/false)},
      {"predict-prob", Predicting(/*with_probabilities=*/true)},
      {"print-word-vectors", Querying(QueryKind::kWords)},
      {"print-sentence-vectors", Querying(QueryKind::kSentences)},
      {"print-ngrams", PrintingNgrams},
      {"nn", Querying(QueryKind::kNeighbours)},
      {"analogies", Querying(QueryKind::kAnalogies)},
      {"dump", Dumping}};
  return commands;
}

}  // namespace latent::cli
