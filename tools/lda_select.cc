// lda-select: compares numbers of topics, and saves a model with the preferred one.
#include <algorithm>
#include <optional>
#include <string>

#include "formats/limits.h"
#include "lib/cli/command.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/cli/lda/model_flags.h"
#include "lib/cli/memory_flags.h"
#include "lib/cli/record_flags.h"
#include "lib/lda/files/select.h"
#include "lib/lda/select/selection_plot.h"

namespace {

using namespace latent;

void DeclareCandidates(cli::Command& command, lda::SelectionOptions& options) {
  const auto assign = [&topics = options.topics](const std::string& text) {
    topics.clear();
    for (const std::string& number : cli::ParseList(text))
      topics.push_back(cli::ParseInRange<uint32_t>(number, {1, formats::kMaxTopics}));
    std::ranges::sort(topics);
    topics.erase(std::unique(topics.begin(), topics.end()), topics.end());
  };
  command.Custom("--topics", "N,...", assign, "The numbers of topics to compare")
      .ShowDefault("5,10,20,30,50");
  command.Number("--seeds", options.seeds, {1, lda::kFolds},
                 "Models for each number, of which each holds out another tenth of the documents");
  command.Number("--top", options.top, {2, 1000},
                 "Words of each topic for coherence and diversity");
}

}  // namespace

int main(int argc, char** argv) {
  cli::Command command(
      {.name = "lda-select",
       .summary = "Score several numbers of topics, and train the fewest whose held-out perplexity "
                  "is within 1% of the best.",
       .example = "lda-select speeches.csv --field text --topics 10,20,30,50 -o best.lda\n"
                  "lda-select news.mm --topics 50,100,200 --plot scores.svg -o best.lda"});
  lda::TrainFiles files;
  lda::SelectionOptions options;
  std::string table_path = io::kStandardStream;
  std::string plot_path;
  std::string model_path;
  command.Inputs("INPUT", files.corpus.records.paths,
                 "Text, folders, JSON Lines, tables, or a matrix");
  DeclareCandidates(command, options);
  cli::DeclareCorpusFlags(command, files.corpus);
  cli::DeclareIdField(command, files.corpus.records);
  cli::DeclareWordFlags(command, files.corpus.options);
  command.Input("--vocab", files.vocab, "The matrix's dictionary")
      .ShowDefault("the one that lda-corpus wrote with it");
  cli::DeclareTranspose(command, files.transpose);
  cli::ModelFlags model_flags(command, options.training);
  command.Path("--table", "FILE", table_path, "The scores, as TSV, or as CSV if its name says so")
      .ShowDefault("standard output");
  command.Path("--plot", "FILE", plot_path, "The scores as an SVG picture");
  cli::DeclareTempDir(command);
  command.Seed(options.training.seed);
  command.Threads();
  command.Output(model_path, "The preferred model, trained on all the documents").Required();

  return command.Run(argc, argv, [&] {
    data::Context& context = command.context();
    cli::PrepareTempDir(command);
    io::Output model = command.OpenOutput(model_path, data::FileFormat::kBinary);
    io::Output table = command.OpenOutput(table_path, cli::TableFormatOf(table_path));
    std::optional<io::Output> plot;
    if (!plot_path.empty()) plot.emplace(command.OpenOutput(plot_path, data::FileFormat::kSvg));
    model_flags.ReadFiles();

    const lda::Selection selection = lda::Select(files, options, context);
    formats::WriteTopicModel(selection.model, model.sink());
    table.Write(lda::SelectionTable(selection.candidates, cli::TableFormatOf(table_path)));
    if (plot) plot->Write(lda::SelectionPlot(selection.candidates));
    io::CommitTogether(model, table, plot);
  });
}
