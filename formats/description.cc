#include "formats/description.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/json_writer.h"

namespace latent::formats {
namespace {

std::string Line(std::string_view key, std::string_view text) {
  return fmt::format("{:17} {}\n", key, Printable(text));
}

std::string RunAsText(const Provenance& run) {
  std::string text = fmt::format("Latent {}", run.version);
  if (!run.flags.empty()) text += ", " + run.flags;
  if (run.records > 0) text += fmt::format(", {} records", run.records);
  for (const auto& [role, checksum] : run.inputs) text += fmt::format(", {} {}", role, checksum);
  return run.parent.empty() ? text : text + ", parent " + run.parent;
}

}  // namespace

void Description::AddText(std::string key, std::string_view text) {
  facts.push_back({std::move(key), std::string(text), JsonString(text)});
}

void Description::AddNumber(std::string key, double number) {
  const std::string text = JsonNumber(number, number >= 1e6 ? 16 : 6);
  facts.push_back({std::move(key), text, std::isfinite(number) ? text : "null"});
}

void Description::AddFlag(std::string key, bool is_set) {
  facts.push_back({std::move(key), is_set ? "yes" : "no", fmt::to_string(is_set)});
}

void Description::AddNames(std::string key, const std::vector<std::string>& names) {
  constexpr size_t kShown = 12;
  const std::span shown = std::span(names).first(std::min(names.size(), kShown));
  facts.push_back(
      {std::move(key),
       fmt::format("{}{}", fmt::join(shown, ", "), names.size() > kShown ? ", ..." : ""),
       JsonStrings(names)});
}

std::string Description::Text(std::string_view file) const {
  std::string text = Line("file", file) + Line("kind", kind);
  for (const Fact& fact : facts) text += Line(fact.key, fact.text);
  for (size_t i = 0; i < history.size(); ++i)
    text += Line(fmt::format("run {}", i + 1), RunAsText(history[i]));
  return text;
}

std::string Description::Json(std::string_view file) const {
  JsonMembers members = {JsonMember("file", JsonString(file)),
                         JsonMember("kind", JsonString(kind))};
  for (const Fact& fact : facts) members.push_back(JsonMember(fact.key, fact.json));
  const auto run = [&](size_t i) { return FormatProvenance(history[i]); };
  members.push_back(JsonMember("provenance", history.empty() ? "null" : run(history.size() - 1)));
  members.push_back(JsonMember("history", JsonArray(history.size(), run, ", ")));
  return OnOneLine(members) + '\n';
}

uint32_t VersionAfter(std::string_view magic, std::string_view bytes) {
  return ByteReader(bytes.substr(magic.size())).Field<uint32_t>("its header");
}

Description DescribeBinary(std::string kind, std::string_view bytes, std::string_view magic) {
  Description description{std::move(kind)};
  description.AddNumber("format_version", VersionAfter(magic, bytes));
  description.AddText("checksum", HexChecksum(bytes));
  return description;
}

}  // namespace latent::formats
