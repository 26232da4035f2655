// lda-diff: matches the topics of two models, and shows what has changed.
#include <string>

#include "lib/cli/command.h"
#include "lib/lda/files/diff.h"

int main(int argc, char** argv) {
  using namespace latent;
  using enum data::FileFormat;
  cli::Command command(
      {.name = "lda-diff",
       .summary =
           "Show which topics are new, gone, merged, split or moved from one model to another.",
       .example = "lda-diff last-week.lda news.lda\n"
                  "lda-diff last-week.lda news.lda --html -o changes.html"});
  std::string old_path;
  std::string new_path;
  size_t top = 10;
  data::FileFormat format = kTsv;
  std::string output_path;
  command.Input("OLD", old_path, "A model from lda-train").Required();
  command.Input("NEW", new_path, "Another, which may have other words and topics").Required();
  command.Number("--top", top, {1, 1000}, "Words to show for each topic");
  command
      .Choice("--format", format, {{"tsv", kTsv}, {"csv", kCsv}, {"json", kJson}, {"html", kHtml}},
              "A row for each change, a line of JSON, or a self-contained page")
      .ShowDefault("by the name of the output, or tsv");
  command.Shorthand("--json", format, kJson, "Short for --format json");
  command.Shorthand("--html", format, kHtml, "Short for --format html");
  command.AllowOnlyOne({"--format", "--json", "--html"});
  command.Output(output_path, "The report");

  return command.Run(argc, argv, [&] {
    for (const data::FileFormat named : {kCsv, kJson, kHtml}) {
      if (format == kTsv && !command.Given("--format") && data::FormatOfName(output_path) == named)
        format = named;
    }
    io::Output output = command.OpenOutput(output_path, format);
    output.Write(lda::DiffModels(old_path, new_path, top, format, command.context()));
    output.Commit();
  });
}
