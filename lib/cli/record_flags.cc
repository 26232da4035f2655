#include "lib/cli/record_flags.h"

#include <fmt/format.h>

#include "formats/text.h"
#include "lib/io/encoding.h"

namespace latent::cli {

Flag& DeclareField(Command& command, data::RecordInputs& inputs) {
  const auto assign = [&inputs](const std::string& name) {
    if (name.empty()) throw UsageError("the value is empty");
    inputs.fields.push_back(name);
  };
  Flag& flag = command.Custom(
      "--field", "NAME", assign,
      "Read JSON Lines, CSV, TSV, Parquet, WET or a wiki's dump, with the text in this field; "
      "repeat it to join several");
  flag.arity = Flag::Arity::kRepeated;
  return flag;
}

Flag& DeclareIdField(Command& command, data::RecordInputs& inputs) {
  return command
      .Text("--id-field", "NAME", inputs.id_field, "The key or column of each record's id")
      .Needs("--field");
}

Flag& DeclareEncoding(Command& command, std::string& encoding) {
  const auto assign = [&encoding](const std::string& name) {
    if (name.empty() || !io::IsKnownEncoding(name)) {
      throw UsageError(fmt::format("{} is unknown; iconv -l lists them", formats::Quote(name)));
    }
    encoding = name;
  };
  return command
      .Custom("--encoding", "NAME", assign,
              "The encoding of text without a byte-order mark, or bytes to take it unchecked")
      .ShowDefault("UTF-8");
}

void DeclareRecordFlags(Command& command, data::RecordInputs& inputs) {
  DeclareField(command, inputs);
  DeclareEncoding(command, inputs.encoding);
  command.Switch("--plain", inputs.plain, "Read lines as text, whatever format they seem to have");
  command.OnError(inputs.errors);
}

std::optional<data::FileFormat> NamedRecordFormat(const std::vector<std::string>& names) {
  using enum data::FileFormat;
  for (const std::string& name : names) {
    const std::optional<data::FileFormat> format = data::FormatOfName(name);
    if (format == kJson || format == kCsv || format == kTsv) return format;
  }
  return std::nullopt;
}

io::Output OpenRecordOutput(Command& command, const std::string& path) {
  using enum data::FileFormat;
  const bool is_parquet = data::FormatOfName(path) == kParquet;
  return command.OpenOutput(path,
                            is_parquet ? kParquet : NamedRecordFormat({path}).value_or(kText));
}

}  // namespace latent::cli
