#include "lib/cli/hmm/sequence_flags.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>

#include "formats/text.h"
#include "lib/cli/record_flags.h"
#include "lib/io/spool.h"

namespace latent::cli {
namespace {

// Reads 64M, 1.5GB or 256MiB. A bare number is in megabytes, unless it might as well be bytes.
size_t ParseMemorySize(std::string_view text) {
  constexpr std::string_view kUnits = "BKMGT";
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const double number = formats::ParseNumber<double>(text.substr(0, digits)).value_or(0);
  std::string unit(formats::Trimmed(text.substr(digits)));
  for (char& c : unit) c = std::toupper(static_cast<uint8_t>(c));
  if (unit.empty() && number >= 100'000) throw UsageError("give a unit, as in 256M or 268435456B");
  if (unit.empty()) unit = "M";

  const size_t power = kUnits.find(unit[0]);
  const bool is_unit =
      power != kUnits.npos && (unit.size() == 1 || unit.substr(1) == "B" || unit.substr(1) == "IB");
  const double bytes = is_unit ? std::ldexp(number, 10 * static_cast<int>(power)) : 0;
  if (bytes < 1 || bytes > 0x1p60) {
    throw UsageError("expected a size such as 64M or 2G, not " + formats::Quote(text));
  }
  return bytes;
}

char ParseSeparator(const std::string& text) {
  if (text == "\\t") return '\t';
  const bool is_sign = text.size() == 1 && std::ispunct(static_cast<uint8_t>(text[0])) != 0;
  if ((is_sign && text != "\"") || text == " " || text == "\t") return text[0];
  return " \t,;"[ParseChoice(text, {"space", "tab", "comma", "semicolon"})];
}

}  // namespace

void DeclareSequenceInputs(Command& command, std::vector<std::string>& paths,
                           hmm::SequenceOptions& options, std::string* model_path) {
  using Per = hmm::SequenceOptions::Per;
  // Flags take their values in the order in which they are declared, so -i and -m come first.
  Flag& named_input = command.Custom("-i,--input", "FILE", {}, "An INPUT, before any others");
  named_input.arity = Flag::Arity::kRepeated;
  if (model_path != nullptr) {
    const Flag& named_model = command.Input("-m,--model", *model_path, "The MODEL");
    const auto assign = [&, model_path](const std::string& path) {
      (model_path->empty() ? named_model : named_input).assign(path);
    };
    command.Custom("MODEL", "FILE", assign, "A JSON model, or one of Mahout's");
  }
  named_input.assign =
      command.Inputs("INPUT", paths, "Text, FASTA, chunk files, or folders of them").assign;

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
  command.Text("--id-field", "NAME", options.id_field, "The key or column of each sequence's name")
      .Needs("--field");
  DeclareEncoding(command, options.encoding);
  command.OnError(options.errors, model_path != nullptr
                                      ? "a sequence that is impossible or cannot be read"
                                      : "a record or file that cannot be read");
}

Flag& DeclareUnknownSymbols(Command& command, hmm::SequenceOptions& options) {
  return command.Choice(
      "--unknown", options.unknown_is_missing, {{"error", false}, {"missing", true}},
      "Whether an empty cell or an unknown symbol is an error, or says nothing of the state");
}

void DeclareChunkSize(Command& command, size_t& chunk_size, const std::string& help) {
  command.Number("-c,--chunksize,--chunk-size", chunk_size, {1}, help);
}

void DeclareTempDir(Command& command) {
  command
      .Path("--temp-dir", "DIR", command.context().temp_dir,
            "Where what does not fit in memory waits")
      .ShowDefault("$TMPDIR, or /tmp");
}

void DeclareMemoryFlags(Command& command) {
  constexpr const char* kDefault = "256M";
  data::Context& context = command.context();
  const auto assign = [&context](const std::string& text) {
    context.memory.max_bytes = ParseMemorySize(text);
  };
  assign(kDefault);
  command.Custom("--max-memory", "SIZE", assign, "The peak resident size, such as 64M or 2G")
      .ShowDefault(kDefault);
  DeclareTempDir(command);
  command
      .Path("--im,--intermediate", "DIR", context.temp_dir,
            "As --temp-dir, but created if it is missing")
      .Excludes("--temp-dir");
}

void PrepareTempDir(Command& command) {
  const std::string& temp_dir = command.context().temp_dir;
  if (temp_dir.empty()) return;
  std::error_code ignored;  // The trial below says what is wrong.
  if (command.Given("--intermediate")) std::filesystem::create_directories(temp_dir, ignored);
  io::Spool(0, temp_dir).Append("trial");
}

}  // namespace latent::cli
