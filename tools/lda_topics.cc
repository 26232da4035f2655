// lda-topics: prints the topics of a model.
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "lib/cli/command.h"
#include "lib/cli/document_flags.h"
#include "lib/data/topic_model_file.h"
#include "lib/lda/report/html_report.h"
#include "lib/lda/report/json_report.h"
#include "lib/lda/report/report.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "lda-topics",
       .summary = "Prints each topic's number, its share of the corpus and its top words.",
       .example = "lda-topics news.lda --top 5\n"
                  "lda-topics news.lda --html --corpus articles/ -o news.html"});
  std::string model_path;
  std::string output_path;
  data::BagInputs corpus{.text = {.paths = {""}}};
  lda::ReportSizes most{.words = 0, .documents = 5};
  bool json = false, html = false, pyldavis = false, matrix = false;
  int threads = 0;
  command.Input("MODEL", model_path, "A model from lda-train").Required();
  command.Number("--top", most.words, {1}, "Words for each topic")
      .ShowDefault("10, or 30 with --html");
  command.Switch("--json", json, "Write JSON, with probabilities");
  command.Switch("--html", html, "Write one self-contained page");
  command.Switch("--pyldavis", pyldavis, "Write the arguments of pyLDAvis.prepare; needs --corpus");
  command.Switch("--matrix", matrix, "Write all probabilities as Matrix Market, topics by terms");
  command.Input("--corpus", corpus.text.paths[0], "Documents, in any form that lda-infer reads");
  command.Number("--top-documents", most.documents, {1, 1000}, "Best documents for each topic");
  cli::DeclareBagFlags(command, corpus);
  command.Threads(threads);
  command.Output(output_path, "Where to write");

  return command.Run(argc, argv, [&] {
    const bool has_corpus = !corpus.text.paths[0].empty();
    if (json + html + pyldavis + matrix > 1)
      throw cli::UsageError("choose one of --json, --html, --pyldavis and --matrix");
    if (pyldavis && !has_corpus) throw cli::UsageError("--pyldavis needs --corpus");
    if (has_corpus && !json && !html && !pyldavis)
      throw cli::UsageError("--corpus needs --json, --html or --pyldavis");
    if (most.words == 0) most.words = html ? 30 : 10;

    io::Output output = command.OpenOutput(output_path);
    const formats::TopicModel model = data::OpenTopicModel(model_path);
    parallel::ThreadPool pool(threads);
    std::optional<data::BagReader> documents;
    if (has_corpus) documents.emplace(corpus, model, pool, command.console());
    const auto topics = [&] {
      return lda::TopicsAsJson(model, most, documents ? &*documents : nullptr, pool);
    };
    if (json) {
      output.Write(topics());
    } else if (html) {
      lda::WriteHtmlReport(std::filesystem::path(io::DisplayName(model_path)).filename().string(),
                           topics(), output.sink());
    } else if (pyldavis) {
      lda::WritePyLdaVis(model, *documents, pool, output.sink());
    } else if (matrix) {
      lda::WriteProbabilities(model, output.sink());
    } else {
      lda::WriteTopWords(model, most.words, output.sink());
    }
    output.Commit();
  });
}
