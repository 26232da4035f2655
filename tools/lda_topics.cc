// lda-topics: prints the topics of a model.
#include <map>
#include <string>

#include "lib/cli/command.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/lda/files/report/write_report.h"

namespace {

using namespace latent;
using Format = lda::ReportFormat;

void SetEvery(const std::string& text, formats::Grouping& grouping) try {
  using enum formats::Grouping::Kind;
  grouping.kind = text == "year" ? kYear : text == "month" ? kMonth : text == "day" ? kDay : kWidth;
  if (grouping.kind == kWidth) grouping.width = cli::ParseInRange<double>(text, {cli::kAboveZero});
} catch (const cli::UsageError& error) {
  throw cli::UsageError(fmt::format("{}; it can also be year, month or day", error.what()));
}

// Unless a flag has chosen the format, the output's name does. Returns the kind of file it makes.
data::FileFormat ChooseFormat(const cli::Command& command, const std::string& path,
                              Format& format) {
  const std::map<Format, data::FileFormat> files = {
      {Format::kText, data::FileFormat::kTsv},
      {Format::kJson, data::FileFormat::kJson},
      {Format::kHtml, data::FileFormat::kHtml},
      {Format::kPyLdaVis, data::FileFormat::kJson},
      {Format::kMatrixMarket, data::FileFormat::kMatrixMarket}};
  const auto named = data::FormatOfName(path);
  if (format == Format::kText && command.Given("--over") && named == data::FileFormat::kCsv)
    format = Format::kPrevalence;
  if (format == Format::kPrevalence)
    return named == data::FileFormat::kTsv ? *named : data::FileFormat::kCsv;
  if (format == Format::kText && named == data::FileFormat::kCsv) return *named;
  for (const auto& [report, file] : files) {
    if (format == Format::kText && !command.Given("--format") && named == file) format = report;
  }
  return files.at(format);
}

void CheckFlags(const cli::Command& command, Format format) {
  if (!command.Given("--corpus")) {
    if (format == Format::kPyLdaVis) throw cli::UsageError("--format pyldavis needs --corpus");
    command.Refuse({"--vocab"}, "needs --corpus; a model's own words come from lda-train --vocab");
  }
  if (format == Format::kText || format == Format::kMatrixMarket) {
    command.Refuse({"--corpus"}, "needs --format json, html, pyldavis or prevalence");
  }
  if (format == Format::kPrevalence) {
    if (!command.Given("--over"))
      throw cli::UsageError("--format prevalence needs --corpus and --over");
    command.Refuse({"--top", "--top-documents"}, "does not apply to --format prevalence");
  } else if (format != Format::kHtml) {
    command.Refuse({"--over"}, "needs --format html or prevalence");
  }
  if (format == Format::kPyLdaVis || format == Format::kMatrixMarket) {
    command.Refuse({"--top", "--top-documents", "--relevance"},
                   "does not apply to a format that holds everything");
  }
}

}  // namespace

int main(int argc, char** argv) {
  cli::Command command(
      {.name = "lda-topics",
       .summary = "Print each topic's number, its share of the corpus and its top words.",
       .example = "lda-topics news.lda --top 5\n"
                  "lda-topics news.lda --corpus articles/ -o news.html\n"
                  "lda-topics news.lda --corpus news.csv --field text --over year --prevalence"});
  std::string model_path;
  std::string output_path;
  lda::ReportOptions options;
  Format& format = options.format;
  lda::SurveyOptions& survey = options.survey;
  command.Input("MODEL", model_path, "A model from lda-train").Required();
  command.Number("--top", options.top, {1}, "Words for each topic")
      .ShowDefault("10, or 30 with --html");
  command.Number("--relevance", options.relevance, {0, 1},
                 "Below 1, favour the words that other topics lack; try 0.6");
  command
      .Choice("--format", format,
              {{"text", Format::kText},
               {"json", Format::kJson},
               {"html", Format::kHtml},
               {"pyldavis", Format::kPyLdaVis},
               {"mm", Format::kMatrixMarket},
               {"prevalence", Format::kPrevalence}},
              "A line for each topic, or as --json, --html, --pyldavis, --matrix or --prevalence")
      .ShowDefault("by the name of the output, or text");
  command.Shorthand("--json", format, Format::kJson, "Write JSON, with probabilities");
  command.Shorthand("--html", format, Format::kHtml, "Write one self-contained page");
  command.Shorthand("--pyldavis", format, Format::kPyLdaVis,
                    "Write the arguments of pyLDAvis.prepare; needs --corpus");
  command.Shorthand("--matrix", format, Format::kMatrixMarket,
                    "Write all probabilities as Matrix Market, topics by terms");
  command.Shorthand(
      "--prevalence", format, Format::kPrevalence,
      "Write each topic's share in each group of --over, with a 95% interval, as CSV");
  command.Input("--corpus", survey.corpus.records.paths[0],
                "Documents, in any form that lda-infer reads");
  command.Number("--top-documents", survey.top_documents, {1, 1000},
                 "Best documents for each topic");
  command.Text("--over", "NAME", survey.over, "The key or column that groups the documents")
      .Needs("--field");
  command
      .Custom(
          "--every", "X", [&](const std::string& text) { SetEvery(text, survey.grouping); },
          "Join the groups: numbers into ranges this wide, or dates by year, month or day")
      .Needs("--over")
      .Suggest({"year", "month", "day"});
  command
      .Text("--unit", "NAME", survey.unit,
            "Count documents that agree in this key or column as one, such as a speech's passages")
      .Needs("--over");
  using enum formats::Grouping::DateOrder;
  command
      .Choice("--date-order", survey.grouping.date_order,
              {{"dmy", kDayFirst}, {"mdy", kMonthFirst}}, "What a date such as 3/4/2021 means")
      .ShowDefault("unknown")
      .Needs("--over");
  cli::DeclareBagFlags(command, survey.corpus);
  for (const char* name : {"--top-documents", "--field", "--encoding", "--plain", "--on-error",
                           "--tokenized", "--ids", "--transpose"})
    command.Declared(name).Needs("--corpus");
  command.AllowOnlyOne({"--format", "--json", "--html", "--pyldavis", "--matrix", "--prevalence"});
  command.Threads();
  command.Output(output_path, "The report");

  return command.Run(argc, argv, [&] {
    const data::FileFormat file = options.table = ChooseFormat(command, output_path, format);
    CheckFlags(command, format);
    io::Output output = command.OpenOutput(output_path, file);
    lda::WriteReport(model_path, options, output.sink(), command.context());
    output.Commit();
  });
}
