// JSON Lines records, against simdjson's strict parser, and the strings that we write.
#include <simdjson.h>

#include "formats/json_record.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "tests/fuzz/harness.h"

namespace latent::fuzz {
namespace {

// We accept more than it does, such as NaN, but never less.
void ExpectAsStrictParser(std::string_view line, formats::JsonRecordParser& parser) {
  const auto fields = Outcome([&] { return parser.Parse(line); });
  static simdjson::dom::parser strict;
  Expect(strict.allocate(kMaxOutputBytes, formats::kMaxNesting) == simdjson::SUCCESS);
  simdjson::dom::object record;
  if (strict.parse(line.data(), line.size()).get(record) != simdjson::SUCCESS) return;
  Expect(fields.has_value());

  std::optional<simdjson::dom::element> text;
  for (const auto [key, value] : record) {
    if (key == "text") text = value;
  }
  const formats::Field& field = fields->front();
  Expect(text.has_value() == (field.type != formats::Field::Type::kMissing));
  if (text && text->is_string()) Expect(field.text == text->get_string().value());
}

}  // namespace

void JsonLines(std::string_view bytes) {
  formats::JsonRecordParser parser({"text", "id", "meta.text"});
  for (std::string_view rest = bytes; !rest.empty();) {
    ExpectAsStrictParser(formats::TakeLine(rest), parser);
  }

  std::string record = R"({"text": )";
  formats::AppendJsonString(record, bytes);
  record += '}';
  Expect(formats::IsUtf8(record));
  Expect(parser.Parse(record).front().text == bytes || !formats::IsUtf8(bytes));
}

}  // namespace latent::fuzz
