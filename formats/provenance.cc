#include "formats/provenance.h"

#include <fmt/format.h>

#include "formats/format_error.h"
#include "formats/json_writer.h"

namespace latent::formats {
namespace {

using Type = Field::Type;

void Require(bool holds) {
  if (!holds) throw FormatError("damaged");
}

std::string TextOf(const Field& field) {
  Require(field.type == Type::kString);
  return std::string(field.text);
}

std::map<std::string, std::string> ParseInputs(const Field& object) {
  constexpr size_t kMaxRoles = 16;
  Require(object.type == Type::kObject);
  const std::vector<std::string> roles = JsonKeys(object.raw);
  Require(roles.size() <= kMaxRoles);
  JsonRecordParser parser(roles);
  std::map<std::string, std::string> inputs;
  for (size_t i = 0; const Field& checksum : parser.Parse(object.raw))
    inputs[roles[i++]] = TextOf(checksum);
  return inputs;
}

}  // namespace

std::string Version() { return LATENT_VERSION; }

std::string FormatProvenance(const Provenance& provenance) {
  JsonMembers inputs;
  for (const auto& [role, checksum] : provenance.inputs)
    inputs.push_back(JsonMember(role, JsonString(checksum)));
  return OnOneLine({JsonMember("version", JsonString(provenance.version)),
                    JsonMember("flags", JsonString(provenance.flags)),
                    JsonMember("records", provenance.records),
                    JsonMember("inputs", OnOneLine(inputs)),
                    JsonMember("parent", JsonStringOrNull(provenance.parent))});
}

Provenance ParseProvenance(std::string_view json) try {
  JsonRecordParser parser({"version", "flags", "records", "inputs", "parent"});
  const std::span<const Field> fields = parser.Parse(json);
  const auto records = ParseNumber<uint64_t>(fields[2].raw);
  Require(records.has_value());
  return {TextOf(fields[0]), TextOf(fields[1]), *records, ParseInputs(fields[3]),
          fields[4].type == Type::kNull ? "" : TextOf(fields[4])};
} catch (const FormatError&) {
  throw FormatError("damaged: 'provenance' needs a version, flags, records, inputs and a parent");
}

std::string HexChecksum(std::string_view bytes) { return fmt::format("{:08x}", Checksum(bytes)); }

std::string HexChecksum(const std::function<void(const ByteSink&)>& write) {
  uint32_t checksum = 0;
  write([&](std::string_view bytes) { checksum = Checksum(bytes, checksum); });
  return fmt::format("{:08x}", checksum);
}

}  // namespace latent::formats
