// lda-topics: prints the topics of a model.
#include <map>
#include <string>

#include "lib/cli/command.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/lda/files/write_report.h"

namespace {

using namespace latent;
using Format = lda::ReportFormat;

// Unless a flag has chosen the format, the output's name does. Returns the kind of file it makes.
data::FileFormat ChooseFormat(const cli::Command& command, const std::string& path,
                              Format& format) {
  const std::map<Format, data::FileFormat> files = {
      {Format::kText, data::FileFormat::kTsv},
      {Format::kJson, data::FileFormat::kJson},
      {Format::kHtml, data::FileFormat::kHtml},
      {Format::kPyLdaVis, data::FileFormat::kJson},
      {Format::kMatrixMarket, data::FileFormat::kMatrixMarket}};
  for (const auto& [report, file] : files) {
    if (format == Format::kText && !command.Given("--format") && data::FormatOfName(path) == file)
      format = report;
  }
  return files.at(format);
}

void CheckFlags(const cli::Command& command, Format format) {
  if (!command.Given("--corpus")) {
    if (format == Format::kPyLdaVis) throw cli::UsageError("--format pyldavis needs --corpus");
    command.Refuse({"--vocab"}, "needs --corpus; a model's own words come from lda-train --vocab");
  }
  if (format == Format::kText || format == Format::kMatrixMarket) {
    command.Refuse({"--corpus"}, "needs --format json, html or pyldavis");
  }
  if (format == Format::kPyLdaVis || format == Format::kMatrixMarket) {
    command.Refuse({"--top", "--top-documents"},
                   "does not apply to a format that holds everything");
  }
}

}  // namespace

int main(int argc, char** argv) {
  cli::Command command(
      {.name = "lda-topics",
       .summary = "Print each topic's number, its share of the corpus and its top words.",
       .example = "lda-topics news.lda --top 5\n"
                  "lda-topics news.lda --corpus articles/ -o news.html"});
  std::string model_path;
  std::string output_path;
  lda::ReportOptions options;
  Format& format = options.format;
  command.Input("MODEL", model_path, "A model from lda-train").Required();
  command.Number("--top", options.top, {1}, "Words for each topic")
      .ShowDefault("10, or 30 with --html");
  command
      .Choice("--format", format,
              {{"text", Format::kText},
               {"json", Format::kJson},
               {"html", Format::kHtml},
               {"pyldavis", Format::kPyLdaVis},
               {"mm", Format::kMatrixMarket}},
              "A line for each topic, or as --json, --html, --pyldavis or --matrix")
      .ShowDefault("by the name of the output, or text");
  command.Shorthand("--json", format, Format::kJson, "Write JSON, with probabilities");
  command.Shorthand("--html", format, Format::kHtml, "Write one self-contained page");
  command.Shorthand("--pyldavis", format, Format::kPyLdaVis,
                    "Write the arguments of pyLDAvis.prepare; needs --corpus");
  command.Shorthand("--matrix", format, Format::kMatrixMarket,
                    "Write all probabilities as Matrix Market, topics by terms");
  command.Input("--corpus", options.corpus.records.paths[0],
                "Documents, in any form that lda-infer reads");
  command.Number("--top-documents", options.top_documents, {1, 1000},
                 "Best documents for each topic");
  cli::DeclareBagFlags(command, options.corpus);
  for (const char* name : {"--top-documents", "--field", "--encoding", "--plain", "--on-error",
                           "--tokenized", "--ids", "--transpose"})
    command.Declared(name).Needs("--corpus");
  command.AllowOnlyOne({"--format", "--json", "--html", "--pyldavis", "--matrix"});
  command.Threads();
  command.Output(output_path, "The report");

  return command.Run(argc, argv, [&] {
    const data::FileFormat file = ChooseFormat(command, output_path, format);
    CheckFlags(command, format);
    io::Output output = command.OpenOutput(output_path, file);
    lda::WriteReport(model_path, options, output.sink(), command.context());
    output.Commit();
  });
}
