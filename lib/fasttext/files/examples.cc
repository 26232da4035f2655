#include "lib/fasttext/files/examples.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "formats/fields.h"
#include "formats/text.h"
#include "lib/data/folder.h"
#include "lib/fasttext/token.h"

namespace latent::fasttext {
namespace {

using formats::Quote;
using Type = data::Field::Type;

[[noreturn]] void Fail(const std::string& cause) { throw formats::FormatError(cause, 1); }

// The files of a folder hold lines of examples; a whole file is not one.
data::RecordInputs WithFolderListed(data::RecordInputs inputs) {
  const std::filesystem::path folder = inputs.paths.front();
  if (!data::IsFolder(folder)) return inputs;
  std::vector<std::string> files = data::ListFolder(folder).files;
  for (std::string& file : files) file = folder / file;
  if (!files.empty()) inputs.paths = std::move(files);
  return inputs;
}

data::RecordRequest WithLabelField(data::RecordRequest request, const ExampleInputs& inputs,
                                   const ExampleRules& rules) {
  if (!inputs.label_field.empty()) {
    request.value_fields = {inputs.label_field};
  } else if (rules.has_labels && !inputs.records.fields.empty()) {
    throw data::DataError(inputs.name(), "has no labels; name their field with --label-field");
  }
  request.needs_ids = false;
  request.text_prefix = rules.label_prefix;
  return request;
}

// Whether the name has a comma or a semicolon, or any such mark beyond ASCII but the middle dots
// that Catalan and Japanese write inside names.
bool HasSeparatingMark(std::string_view name) {
  for (utf8proc_int32_t code = 0; !name.empty();) {
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(name.data()),
                                       std::ssize(name), &code);
    if (code == ',' || code == ';' ||
        (code > 0x7F && code != U'·' && code != U'・' &&
         utf8proc_category(code) == UTF8PROC_CATEGORY_PO)) {
      return true;
    }
    name.remove_prefix(std::max<utf8proc_ssize_t>(size, 1));
  }
  return false;
}

// The place of the first token from `from` on that starts with `start`, or npos.
size_t FindToken(std::string_view lines, std::string_view start, size_t from) {
  size_t at = lines.find(start, from);
  while (at != lines.npos && at > 0 && !IsSeparator(lines[at - 1])) at = lines.find(start, at + 1);
  return at;
}

}  // namespace

ExampleReader::ExampleReader(const ExampleInputs& inputs, ExampleRules rules,
                             data::RecordRequest request, int workers)
    : rules_(std::move(rules)),
      reader_(WithFolderListed(inputs.records), io::Unconverted(),
              WithLabelField(std::move(request), inputs, rules_)) {
  for (int worker = 0; worker < workers; ++worker) parsers_.push_back(reader_.MakeParser());
}

ExampleSource ExampleReader::source() {
  return {.read = [this](Examples& examples) { return reader_.Next(examples.block); },
          .work = [this](Examples& examples, int worker) { Convert(examples, parsers_[worker]); },
          .write = [this](Examples& examples) { Merge(examples); }};
}

uint64_t ExampleReader::Conclude(data::Observer& observer) const {
  errors_.Conclude(reader_.inputs().errors, observer,
                   reader_.inputs().fields.empty() ? "lines" : "records");
  return errors_.count();
}

void ExampleReader::Convert(Examples& examples, data::RecordParser& parser) const {
  std::string& lines = examples.lines;
  lines.clear();
  examples.spellings.clear();
  size_t sound = 0;
  const auto append = [&](const data::Record& record) {
    if (!reader_.inputs().fields.empty()) {
      AppendFields(examples, record);
    } else if (rules_.checked) {
      AppendLine(lines, record.text);
    } else {
      lines.append(record.text).append(record.line_end);
    }
    sound = lines.size();
  };
  examples.errors =
      parser.Parse(examples.block, append, [&](const data::Record&) { lines.resize(sound); });
}

void ExampleReader::AppendLine(std::string& lines, std::string_view text) const {
  if (formats::Stripped(text).empty()) return;
  const size_t start = lines.size();
  lines.append(text).push_back('\n');
  const auto blank_out = [&](size_t at, size_t size) { lines.replace(at, size, size, ' '); };
  // A literal </s> would end the example, and leave the rest of the line without a label.
  for (size_t at = start; (at = FindToken(lines, kEndOfLine, at)) != lines.npos; ++at) {
    if (IsSeparator(lines[at + kEndOfLine.size()])) blank_out(at, kEndOfLine.size());
  }
  size_t at = FindToken(lines, rules_.label_prefix, start);
  if (at == lines.npos) {
    Fail(
        fmt::format("the line has no labels: no word starts with {}; set the prefix with "
                    "--label-prefix, or leave such lines out with --on-error skip",
                    Quote(rules_.label_prefix)));
  }
  for (size_t end = 0; at != lines.npos; at = FindToken(lines, rules_.label_prefix, end + 1)) {
    const std::string_view all = lines;
    for (end = at; !IsSeparator(all[end]) && formats::WideSpaceAt(all.substr(end)) == 0;) ++end;
    blank_out(end, formats::WideSpaceAt(all.substr(end)));
    CheckLabel(all.substr(at, end - at));
  }
}

void ExampleReader::CheckLabel(std::string_view label) const {
  const std::string_view name = label.substr(std::min(rules_.label_prefix.size(), label.size()));
  const char* fault =
      name.empty() ? "is only the prefix; leave no space before its name"
      : name.find(rules_.label_prefix) != name.npos ? "runs into another; put a space between them"
      : HasSeparatingMark(name) ? "runs into the text; only a space or a tab ends a label"
                                : nullptr;
  if (fault == nullptr || reader_.inputs().plain ||
      (rules_.known != nullptr && rules_.known->FindOne(label)))
    return;
  Fail(fmt::format("the label {} {}, or add --plain to take labels as they are", Quote(label),
                   fault));
}

// Words of the text that would pass for labels or for </s> are left out.
void ExampleReader::AppendFields(Examples& examples, const data::Record& record) const {
  std::string& lines = examples.lines;
  const std::string& prefix = rules_.label_prefix;
  const size_t start = lines.size();
  const auto append_label = [&](std::string_view name) {
    name = formats::Stripped(name);
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    if (name.empty()) return;
    examples.spellings.try_emplace(std::string(name), record.line);
    lines.append(prefix).append(LabelToken(name)).push_back(' ');
  };
  for (const data::Field& labels : record.values) {
    if (labels.type == Type::kObject || labels.is_nested)
      Fail("the label field is neither a label nor a list of them");
    for (const std::string_view name : labels.items) append_label(name);
    if (labels.type == Type::kNumber) append_label(WithoutZeroFraction(labels.text));
    if (labels.type == Type::kString || labels.type == Type::kBoolean) append_label(labels.text);
    const bool is_negative = labels.type == Type::kArray && labels.items.empty();
    if (rules_.checked && lines.size() == start && !(is_negative && rules_.allows_negatives)) {
      Fail(is_negative
               ? "the record has no labels; learn from such negative examples with -loss ova, or "
                 "leave them out with --on-error skip"
               : "the record has no labels; leave such records out with --on-error skip");
    }
  }
  Tokenizer tokenizer(record.text);
  for (Token token; tokenizer.Next(token);) {
    if (!token.is_end_of_line() && !token.text.starts_with(prefix))
      lines.append(token.text).push_back(' ');
  }
  lines += '\n';
}

void ExampleReader::Merge(const Examples& examples) {
  errors_.Merge(examples.errors);
  for (const auto& [name, line] : examples.spellings) {
    const std::string& first = spellings_.try_emplace(LabelToken(name), name).first->second;
    if (first == name) continue;
    throw examples.block.lines.ErrorAt(
        line, fmt::format("the labels {} and {} cannot be told apart; rename one of them",
                          Quote(first), Quote(name)));
  }
}

}  // namespace latent::fasttext
