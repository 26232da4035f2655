#include "lib/fasttext/files/json_examples.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "formats/fields.h"
#include "formats/json_record.h"
#include "lib/data/each_line.h"

namespace latent::fasttext {
namespace {

using Type = formats::JsonField::Type;

constexpr size_t kTextField = 0;
constexpr size_t kLabelField = 1;

void AppendLabel(std::string& lines, std::string_view label, std::string_view prefix) {
  label = formats::Stripped(label);
  if (label.empty()) return;
  if (!label.starts_with(prefix)) lines += prefix;
  std::replace_copy_if(label.begin(), label.end(), std::back_inserter(lines), IsSeparator, '_');
  lines += ' ';
}

// Appends nothing if it throws.
void AppendExample(std::string& lines, std::string_view record, formats::JsonRecordParser& parser,
                   const ExampleFormat& format) {
  const std::span<const formats::JsonField> fields = parser.Parse(record);
  Tokenizer tokenizer(parser.Text(kTextField));
  if (fields.size() > kLabelField) {
    const formats::JsonField& labels = fields[kLabelField];
    for (const std::string_view label : labels.items)
      AppendLabel(lines, label, format.label_prefix);
    if (labels.type != Type::kArray && labels.type != Type::kNull) {
      AppendLabel(lines, parser.Scalar(kLabelField).text, format.label_prefix);
    }
  }
  for (Token token; tokenizer.Next(token);) {
    if (token.is_end_of_line() || token.text.starts_with(format.label_prefix)) continue;
    lines.append(token.text).push_back(' ');
  }
  lines += '\n';
}

}  // namespace

ExampleFaults ToLabelledLines(data::LineBlock& block, const ExampleFormat& format) {
  if (format.field.empty()) return {.invalid_utf8 = data::FindInvalidUtf8(block)};

  std::vector<std::string> paths = {format.field};
  if (!format.label_field.empty()) paths.push_back(format.label_field);
  formats::JsonRecordParser parser(paths);
  std::string lines;
  const auto append = [&](std::string_view record, uint64_t /*index*/) {
    AppendExample(lines, record, parser, format);
  };
  const data::ErrorCounter skipped =
      data::ReadRecords(block, format.on_error, append, data::IgnoreLine);
  block.text = std::move(lines);
  return {.skipped = skipped};
}

}  // namespace latent::fasttext
