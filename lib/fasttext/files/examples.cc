#include "lib/fasttext/files/examples.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <utility>

#include "formats/fields.h"
#include "formats/text.h"
#include "lib/data/record_reader.h"
#include "lib/fasttext/predict/predictor.h"
#include "lib/fasttext/token.h"

namespace latent::fasttext {
namespace {

using formats::Quote;
using Type = data::Field::Type;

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

void CheckLabel(std::string_view label, const ExampleRules& rules) {
  const std::string_view name = label.substr(std::min(rules.label_prefix.size(), label.size()));
  const auto fail = [&](const char* fault, const std::string& remedy) {
    if (rules.known != nullptr && rules.known->FindOne(label)) return;
    throw formats::FormatError(fmt::format("the label {} {}", Quote(label), fault), 1,
                               remedy + ", or add --plain to take labels as they are");
  };
  if (name.empty()) fail("is only the prefix", "leave no space before its name");
  if (name.find(rules.label_prefix) != name.npos)
    fail("runs into another", "put a space between them");
  if (HasSeparatingMark(name)) fail("runs into the text", "only a space or a tab ends a label");
}

void AppendCheckedLine(std::string& lines, std::string_view text, const ExampleRules& rules,
                       bool plain) {
  if (formats::Stripped(text).empty()) return;
  const size_t start = lines.size();
  lines.append(text).push_back('\n');
  const auto blank_out = [&](size_t at, size_t size) { lines.replace(at, size, size, ' '); };
  // A literal </s> would end the example, and leave the rest of the line without a label.
  for (size_t at = start; (at = FindToken(lines, kEndOfLine, at)) != lines.npos; ++at) {
    if (IsSeparator(lines[at + kEndOfLine.size()])) blank_out(at, kEndOfLine.size());
  }
  size_t at = FindToken(lines, rules.label_prefix, start);
  if (at == lines.npos) {
    throw formats::FormatError(
        "the line has no labels: no word starts with " + Quote(rules.label_prefix), 1,
        "set the prefix with --label-prefix, or leave such lines out with --on-error skip");
  }
  for (size_t end = 0; at != lines.npos; at = FindToken(lines, rules.label_prefix, end + 1)) {
    const std::string_view all = lines;
    for (end = at; !IsSeparator(all[end]) && formats::WideSpaceAt(all.substr(end)) == 0;) ++end;
    blank_out(end, formats::WideSpaceAt(all.substr(end)));
    if (!plain) CheckLabel(all.substr(at, end - at), rules);
  }
}

// Cleans the words of the line that starts at `start`. Its labels then come first.
void CleanLine(std::string& lines, size_t start, std::string_view prefix, Cleaning cleaning) {
  const std::string line = lines.substr(start);
  lines.resize(start);
  std::string words;
  ForEachWord(line, [&](const Token& token) {
    (token.text.starts_with(prefix) ? lines : words).append(token.text).push_back(' ');
  });
  std::string cleaned;
  AppendCleaned(cleaned, words, cleaning);
  ForEachWord(cleaned, [&](const Token& token) {
    if (!token.text.starts_with(prefix)) lines.append(token.text).push_back(' ');
  });
  if (line.ends_with('\n')) lines += '\n';
}

void AppendRecord(ExampleBlock& block, const data::Record& record, const ExampleRules& rules) {
  const data::Field labels = record.values.empty() ? data::Field() : record.values.front();
  if (labels.type == Type::kObject || labels.is_nested)
    throw formats::FormatError("the label field is neither a label nor a list of them", 1);
  if (labels.type == Type::kArray) return block.Append(labels.items, record.text, rules);
  const std::string_view name = labels.type == Type::kNull     ? ""
                                : labels.type == Type::kNumber ? WithoutZeroFraction(labels.text)
                                                               : labels.text;
  block.Append({&name, 1}, record.text, rules);
}

// One of the inputs, whose `label` is empty unless it is a class.
struct ExampleFile {
  void Append(const data::Record& record, ExampleBlock& block) const {
    const size_t start = block.lines.size();
    if (!label.empty()) {
      if (!formats::Stripped(record.text).empty()) block.Append({&label, 1}, record.text, rules);
    } else if (!inputs.records.fields.empty()) {
      AppendRecord(block, record, rules);
    } else if (rules.checked) {
      AppendCheckedLine(block.lines, record.text, rules, inputs.records.plain);
    } else {
      block.lines.append(record.text).append(record.line_end);
    }
    if (inputs.cleaning.any()) CleanLine(block.lines, start, rules.label_prefix, inputs.cleaning);
  }

  data::RecordReader Open(data::RecordRequest request, data::Context& context) const {
    data::RecordInputs records = inputs.records;
    records.paths = {path};
    request.needs_ids = rules.needs_origins;
    if (label.empty()) {
      if (!inputs.label_field.empty()) request.value_fields = {inputs.label_field};
      request.reads_files_whole = false;
      request.text_prefix = rules.label_prefix;
    }
    return {records, context, request};
  }

  const ExampleInputs& inputs;
  const ExampleRules& rules;
  const std::string& path;
  std::string_view label;
};

data::ErrorCounter ReadExamples(const ExampleFile& file, data::RecordReader reader,
                                parallel::ThreadPool& pool, const ExampleSource::Work& work,
                                const ExampleSource::Write& write) {
  struct Job {
    data::RecordBlock records;
    ExampleBlock block;
    data::ErrorCounter errors;
  };
  std::vector<Job> jobs(parallel::PipelineDepth(pool));
  std::vector<std::optional<data::RecordParser>> parsers(pool.size());
  data::ErrorCounter errors;
  const auto convert = [&](size_t slot, int worker) {
    if (!parsers[worker]) parsers[worker].emplace(reader.MakeParser());
    Job& job = jobs[slot];
    ExampleBlock& block = job.block;
    block.lines.clear();
    block.spellings.clear();
    block.origins.clear();
    block.fraction = job.records.lines.fraction;
    const auto name = std::make_shared<const std::string>(
        job.records.files.empty() ? job.records.lines.file : file.path);
    size_t sound = 0;  // The end of the last good example.
    const auto append = [&](const data::Record& record) {
      file.Append(record, block);
      if (file.rules.needs_origins && block.lines.size() > sound)
        block.origins.push_back(
            {name, std::string(record.id.text), record.id.type == Type::kNumber});
      sound = block.lines.size();
    };
    job.errors = parsers[worker]->Parse(job.records, append,
                                        [&](const auto&) { block.lines.resize(sound); });
    work(slot, block, worker);
  };
  const auto hand_over = [&](size_t slot) {
    errors.Merge(jobs[slot].errors);
    write(slot, jobs[slot].block);
  };
  // The reader counts on through the files of a folder, but an origin counts within its own.
  std::string current;
  uint64_t before_current = 0;
  const auto read = [&](size_t slot) {
    data::RecordBlock& records = jobs[slot].records;
    if (!reader.Next(records)) return false;
    if (std::exchange(current, records.lines.file) != records.lines.file)
      before_current = records.records_before;
    records.records_before -= before_current;
    return true;
  };
  parallel::RunSlots(pool, {read, convert, hand_over});
  return errors;
}

}  // namespace

ExampleSource ExamplesInFiles(const ExampleInputs& inputs, const ExampleRules& rules,
                              const data::RecordRequest& request, data::Context& context,
                              uint64_t* skipped) {
  std::vector<ExampleInputs::Class> files;
  files.reserve(inputs.records.paths.size() + inputs.classes.size());
  for (const std::string& path : inputs.records.paths) files.push_back({"", path});
  files.insert(files.end(), inputs.classes.begin(), inputs.classes.end());
  const std::string name =
      io::DisplayName(files.front().path) + (files.size() > 1 ? " and the rest" : "");
  const bool is_lines = inputs.records.fields.empty();
  if (rules.checked && !is_lines && inputs.label_field.empty() && !inputs.records.paths.empty()) {
    throw data::DataError(io::DisplayName(files.front().path), "has no labels",
                          "name their field with --label-field");
  }

  const auto run = [=, &context](parallel::ThreadPool& pool, const auto& work, const auto& write) {
    data::ErrorCounter errors;
    for (const auto& [label, path] : files) {
      const ExampleFile file{inputs, rules, path, label};
      bool is_empty = true;
      errors.Merge(ReadExamples(file, file.Open(request, context), pool, work,
                                [&](size_t slot, const ExampleBlock& block) {
                                  is_empty = is_empty && block.lines.empty();
                                  write(slot, block);
                                }));
      if (is_empty && !label.empty())
        throw data::NoDataIn(io::DisplayName(path),
                             "is empty, and so teaches nothing of " + Quote(label));
    }
    context.totals.Add(errors.counts());
    errors.Conclude(inputs.records.errors, context.observer(), is_lines ? "lines" : "records");
    if (skipped != nullptr) *skipped = errors.count();
  };
  return {name, run};
}

Evaluation EvaluateFiles(const Classifier& classifier, const ExampleInputs& inputs,
                         const Evaluation::Options& options, data::Context& context) {
  const LabelIndex known(classifier.names());
  Evaluation evaluation(classifier.names(), options, context);
  Scorecard& card = evaluation.card();
  const ExampleSource source =
      ExamplesInFiles(inputs,
                      {.label_prefix = classifier.names().prefix(),
                       .checked = !options.exact,
                       .needs_origins = options.keeps_mistakes,
                       .known = &known},
                      {.block_bytes = 2 * ExampleBlock::kBytes,
                       .block_lines = MaxTextsInBlock(classifier, options.query)},
                      context, &card.skipped);
  evaluation.Add(classifier, source);
  if (options.exact) return evaluation;
  if (card.examples() == 0) throw data::NoDataIn(source.name, "is empty");
  if (card.examples() == card.unknown_labels)
    throw data::DataError(source.name, "no line has a label that the model knows");
  return evaluation;
}

}  // namespace latent::fasttext
