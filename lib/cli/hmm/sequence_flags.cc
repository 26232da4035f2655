#include "lib/cli/hmm/sequence_flags.h"

#include <algorithm>
#include <cctype>

#include "formats/text.h"
#include "lib/cli/record_flags.h"

namespace latent::cli {
namespace {

char ParseSeparator(const std::string& text) {
  if (text == "\\t") return '\t';
  const bool is_sign = text.size() == 1 && std::ispunct(static_cast<uint8_t>(text[0])) != 0;
  if ((is_sign && text != "\"") || text == " " || text == "\t") return text[0];
  return " \t,;"[ParseChoice(text, {"space", "tab", "comma", "semicolon"})];
}

}  // namespace

void DeclareSequenceInputs(Command& command, std::vector<std::string>& paths,
                           hmm::SequenceOptions& options, std::string* model_path,
                           const std::function<bool()>& needs_model) {
  using Per = hmm::SequenceOptions::Per;
  // Flags take their values in the order in which they are declared, so -i and -m come first.
  Flag& named_input = command.Custom("-i,--input", "FILE", {}, "An INPUT, before any others");
  named_input.arity = Flag::Arity::kRepeated;
  if (model_path != nullptr) {
    const Flag& named_model = command.Input("-m,--model", *model_path, "The MODEL");
    const auto assign = [&, model_path, needs_model](const std::string& path) {
      (model_path->empty() && needs_model() ? named_model : named_input).assign(path);
    };
    command.Custom("MODEL", "FILE", assign, "A JSON model, or one of Mahout's or ChromHMM's");
  }
  named_input.assign =
      command
          .Inputs("INPUT", paths,
                  "Text, FASTA, chunk files, tables, .npy, bedGraph, or folders of them")
          .assign;

  command
      .Choice("--per", options.per, {{"file", Per::kFile}, {"line", Per::kLine}},
              "What one sequence is in text")
      .ShowDefault("line, but file in a folder");
  command.Switch("--tokens", options.tokens,
                 "Text has a token a line, before any tab, and an empty line between sequences");
  const auto separate = [&options](const std::string& text) {
    options.separator = ParseSeparator(text);
  };
  command
      .Custom("--separator", "SIGN", separate,
              "What separates the symbols: space, tab, or a sign such as , or |")
      .ShowDefault("the only one in the text")
      .Suggest({"space", "tab", "comma", "semicolon"});
  command.Shorthand("--header", options.header, std::optional(true),
                    "The first line names the columns");
  command
      .Shorthand("--no-header", options.header, std::optional(false), "The first line holds data")
      .Excludes("--header");
  command
      .Switch("--id-column", options.id_column,
              "The first cell of a line is its name, not a symbol")
      .Excludes("--field");
  command.Switch("--plain", options.plain, "Read lines as text, whatever format they seem to have");
  command.Text("--field", "NAME", options.field,
               "Read JSON Lines, CSV or TSV, with the symbols in this key or column");
  command.Text("--id-field", "NAME", options.id_field, "The key or column of each sequence's name");
  DeclareEncoding(command, options.encoding);
  command.OnError(options.errors, model_path != nullptr
                                      ? "a sequence that is impossible or cannot be read"
                                      : "a record or file that cannot be read");
}

void DeclareSeriesFlags(Command& command, hmm::SequenceOptions& options) {
  using Format = hmm::SeriesOptions::Format;
  hmm::SeriesOptions& series = options.series;
  command
      .List("--columns", "NAME", series.columns,
            "Read a table with a step in each row, and its values in these")
      .ShowDefault("the model's")
      .Excludes("--field");
  command
      .Choice("--input-format", series.format,
              {{"table", Format::kTable},
               {"numbers", Format::kNumbers},
               {"bedgraph", Format::kBedGraph},
               {"chromhmm", Format::kChromHmm}},
              "How measurements are stored; numbers are .npy, or lines without a header")
      .ShowDefault("by the file's name");
  const auto set_width = [&series](const std::string& text) {
    series.bin_width = text == "row" ? 0 : ParseInRange<uint64_t>(text, {1, 1e9});
  };
  command
      .Custom("--bin-width", "N", set_width,
              "The bases of a step, or 'row' to take rows of bedGraph as they are")
      .ShowDefault("bedGraph's own, 200 for ChromHMM, or 1");
}

void CheckInputFlags(const Command& command, bool has_measurements) {
  if (has_measurements) {
    command.Refuse({"--field"}, "is for symbols; name the columns of measurements with --columns");
    command.Refuse({"--per", "--tokens", "--id-column", "--plain", "--unknown"},
                   "is for symbols, and not for measurements");
    return;
  }
  command.Refuse({"--input-format"}, "is for measurements");
  if (!command.Given("--columns") && !command.Given("--field"))
    command.Refuse({"--id-field"}, "needs --field or --columns");
}

Flag& DeclareUnknownSymbols(Command& command, hmm::SequenceOptions& options) {
  return command.Choice(
      "--unknown", options.unknown_is_missing, {{"error", false}, {"missing", true}},
      "Whether an empty cell or an unknown symbol is an error, or says nothing of the state");
}

void DeclareChunkSize(Command& command, size_t& chunk_size, const std::string& help) {
  command.Number("-c,--chunksize,--chunk-size", chunk_size, {1}, help);
}

void DeclareMemoryFlags(Command& command) {
  DeclareMaxMemory(command, "256M, or 16M a thread if that is more");
  DeclareTempDir(command);
  command
      .Path("--im,--intermediate", "DIR", command.context().temp_dir,
            "As --temp-dir, but created if it is missing")
      .Excludes("--temp-dir");
}

void PrepareMemory(Command& command) {
  data::Context& context = command.context();
  if (!context.memory.max_bytes)
    context.memory.max_bytes = std::max<uint64_t>(256, uint64_t{16} * context.threads) << 20;
  PrepareTempDir(command);
}

}  // namespace latent::cli
