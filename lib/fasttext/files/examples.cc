#include "lib/fasttext/files/examples.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <utility>

#include "formats/fields.h"
#include "formats/text.h"
#include "lib/data/record_reader.h"
#include "lib/fasttext/files/load.h"
#include "lib/fasttext/predict/predictor.h"
#include "lib/fasttext/token.h"
#include "lib/fasttext/train/trainer.h"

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

// `request` gives the size of blocks. `skipped` gets the number of bad records that were left out.
ExampleSource ExamplesInFile(const ExampleInputs& inputs, const ExampleRules& rules,
                             data::RecordRequest request, data::Context& context,
                             uint64_t* skipped = nullptr) {
  struct Job {
    data::RecordBlock records;
    ExampleBlock block;
    data::ErrorCounter errors;
  };
  const std::string name = io::DisplayName(inputs.records.paths.front());
  const bool is_lines = inputs.records.fields.empty();
  if (!inputs.label_field.empty()) {
    request.value_fields = {inputs.label_field};
  } else if (rules.checked && !is_lines) {
    throw data::DataError(name, "has no labels", "name their field with --label-field");
  }
  request.needs_ids = false;
  request.reads_files_whole = false;
  request.text_prefix = rules.label_prefix;

  const auto run = [=, &context](parallel::ThreadPool& pool, const auto& work, const auto& write) {
    data::RecordReader reader(inputs.records, context, request);
    std::vector<Job> jobs(parallel::PipelineDepth(pool));
    std::vector<std::optional<data::RecordParser>> parsers(pool.size());
    data::ErrorCounter errors;
    const auto convert = [&](size_t slot, int worker) {
      if (!parsers[worker]) parsers[worker].emplace(reader.MakeParser());
      Job& job = jobs[slot];
      std::string& lines = job.block.lines;
      lines.clear();
      job.block.spellings.clear();
      job.block.fraction = job.records.lines.fraction;
      size_t sound = 0;  // The end of the last good example.
      const auto append = [&](const data::Record& record) {
        if (!is_lines) {
          AppendRecord(job.block, record, rules);
        } else if (rules.checked) {
          AppendCheckedLine(lines, record.text, rules, inputs.records.plain);
        } else {
          lines.append(record.text).append(record.line_end);
        }
        sound = lines.size();
      };
      job.errors =
          parsers[worker]->Parse(job.records, append, [&](const auto&) { lines.resize(sound); });
      work(slot, job.block, worker);
    };
    const auto hand_over = [&](size_t slot) {
      errors.Merge(jobs[slot].errors);
      write(slot, jobs[slot].block);
    };
    parallel::RunSlots(
        pool, {[&](size_t slot) { return reader.Next(jobs[slot].records); }, convert, hand_over});
    errors.Conclude(inputs.records.errors, context.observer(), is_lines ? "lines" : "records");
    if (skipped != nullptr) *skipped = errors.count();
  };
  return {name, run};
}

}  // namespace

Model TrainOnFiles(const TrainingFiles& files, const TrainOptions& options,
                   const AutotuneOptions& tuning, data::Context& context) {
  formats::WordVectors pretrained;
  if (!files.pretrained_vectors.empty())
    pretrained = LoadWordVectors(files.pretrained_vectors, options, context);
  ExampleRules rules = options.Rules();
  const data::RecordRequest request{.cuts_long_lines = !options.needs_whole_lines(),
                                    .block_bytes = ExampleBlock::kBytes};
  const Corpus corpus = BuildCorpus(ExamplesInFile(files.input, rules, request, context), options,
                                    context, std::move(pretrained));
  if (files.validation.empty()) return Train(corpus, options, context);

  ExampleInputs validation = files.input;
  validation.records.paths = {files.validation};
  rules.allows_negatives = true;
  return Autotune(corpus, ExamplesInFile(validation, rules, request, context), options, tuning,
                  context);
}

Model RetrainOnFile(const Model& pruned, const ExampleInputs& inputs, TrainOptions options,
                    data::Context& context) {
  const LabelNames names(pruned.parts().labels, options.label);
  const LabelIndex known(names);
  options.loss = pruned.parts().settings.loss;
  ExampleRules rules = options.Rules();
  rules.known = &known;
  const ExampleSource source =
      ExamplesInFile(inputs, rules, {.block_bytes = ExampleBlock::kBytes}, context);
  return Retrain(pruned, CountCorpus(source, options, context), options, context);
}

Scorecard EvaluateFile(const Classifier& classifier, const ExampleInputs& inputs,
                       const Query& query, bool exact, data::Context& context) {
  const LabelIndex known(classifier.names());
  uint64_t skipped = 0;
  const ExampleSource source = ExamplesInFile(
      inputs, {.label_prefix = classifier.names().prefix(), .checked = !exact, .known = &known},
      {.block_bytes = 2 * ExampleBlock::kBytes, .block_lines = MaxTextsInBlock(classifier, query)},
      context, &skipped);
  Scorecard card = Evaluate(classifier, source, query, exact, context);
  card.skipped = skipped;
  if (!exact && card.examples() == card.unknown_labels) {
    throw data::DataError(source.name, card.examples() == 0
                                           ? "is empty"
                                           : "no line has a label that the model knows");
  }
  return card;
}

}  // namespace latent::fasttext
