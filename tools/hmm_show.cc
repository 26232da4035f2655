// hmm-show: summarises a hidden Markov model, and draws sequences coloured by state.
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/cli/hmm/sequence_flags.h"
#include "lib/hmm/files/hmm_file.h"
#include "lib/hmm/files/write_summary.h"
#include "lib/io/input.h"

int main(int argc, char** argv) {
  using namespace latent;
  using data::FileFormat;

  cli::Command command(
      {.name = "hmm-show",
       .summary = "Show each state's share, mean run and emissions, and draw sequences by state.",
       .example = "hmm-show q.json\n"
                  "hmm-show q.json quakes.csv --time-field year -o quakes.html"});
  std::string model_path;
  std::string output_path;
  std::string time_field;
  std::vector<std::string> inputs;
  hmm::SequenceOptions reading;
  FileFormat format = FileFormat::kText;
  cli::DeclareSequenceInputs(command, inputs, reading, &model_path);
  command.MakeInputsOptional("none, to show what the model expects");
  cli::DeclareSeriesFlags(command, reading);
  cli::DeclareUnknownSymbols(command, reading);
  command.Text("--time-field", "NAME", time_field, "The column that labels the page's time axis");
  command
      .Choice(
          "--format", format,
          {{"text", FileFormat::kText}, {"json", FileFormat::kJson}, {"html", FileFormat::kHtml}},
          "A table, a line of JSON, or a self-contained page")
      .ShowDefault("what the name after -o says, or text");
  command.Shorthand("--json", format, FileFormat::kJson, "Short for --format json");
  command.Shorthand("--html", format, FileFormat::kHtml, "Short for --format html");
  command.AllowOnlyOne({"--format", "--json", "--html"});
  cli::DeclareTempDir(command);
  command.Threads();
  command.Output(output_path, "The summary");

  return command.Run(argc, argv, [&] {
    if (model_path.empty()) throw cli::UsageError("MODEL is required (see --help)");
    const std::optional<FileFormat> named = data::FormatOfName(output_path);
    if (format == FileFormat::kText && !command.Given("--format") &&
        (named == FileFormat::kJson || named == FileFormat::kHtml))
      format = named.value();
    const hmm::Model model(hmm::LoadHmm(model_path, command.context()));
    cli::CheckInputFlags(command, model.parameters().density.has_value());
    io::Output out = command.OpenOutput(output_path, format);
    cli::PrepareTempDir(command);
    std::optional<hmm::DecodedSeries> series;
    if (!inputs.empty())
      series = hmm::DecodeSeries(model, inputs, reading, time_field, command.context());
    const std::string title = std::filesystem::path(io::DisplayName(model_path)).filename();
    out.Write(hmm::Summarise(model.parameters(), title, series ? &*series : nullptr, format));
    out.Commit();
  });
}
