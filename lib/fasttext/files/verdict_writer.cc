#include "lib/fasttext/files/verdict_writer.h"

#include <fmt/format.h>

#include <array>
#include <set>
#include <utility>

#include "lib/fasttext/files/prediction_fields.h"

namespace latent::fasttext {
namespace {

using Type = data::OutputField::Type;

std::string_view NamedLabel(const Stage& stage, size_t index) {
  return stage.classifier->names().Short(stage.selection->named()[index].label);
}

// The offsets are those of the text that is written, with `lead` characters before it.
void AddSpans(data::FieldValues& values, const LabelNames& names, const Finding& finding,
              const Verdict& verdict, size_t lead) {
  const auto spell = [&](auto number) -> std::string_view {
    return values.digits.emplace_back(fmt::to_string(number));
  };
  const LineOffsets offsets(verdict.lines, /*in_remainder=*/!verdict.fault);
  data::Field spans{data::Field::Type::kArray};
  for (const auto& [lines, top] : finding.spans) {
    const auto [start, end] = offsets.Of(lines);
    if (start == end) continue;
    spans.items.insert(spans.items.end(), {spell(lead + start), spell(lead + end),
                                           names.Short(top.label), SpellScore(values, top)});
  }
  data::Field shares{data::Field::Type::kArray};
  for (const auto& [label, share] : finding.shares) {
    formats::AppendGeneral(values.digits.emplace_back(), share, 6);
    shares.items.insert(shares.items.end(), {names.Short(label), values.digits.back()});
  }
  values.fields.push_back(std::move(spans));
  values.fields.push_back(std::move(shares));
}

}  // namespace

std::string ScoreName(const Stage& stage, uint32_t score) {
  return score == 0 ? stage.name : fmt::format("{}:{}", stage.name, NamedLabel(stage, score - 1));
}

std::string ReasonName(const Stage& stage, Fault fault) {
  constexpr std::array kCauses = {":no-text", ":label", ":low", ":high"};
  return ScoreName(stage, fault.score) + kCauses.at(static_cast<size_t>(fault.cause));
}

VerdictWriter::VerdictWriter(std::span<const Stage> stages, const data::RecordInputs& inputs,
                             VerdictOptions options, bool has_rejects)
    : stages_(stages),
      options_(std::move(options)),
      has_rejects_(has_rejects),
      text_field_(inputs.fields.empty() ? "" : inputs.fields.front()) {
  for (size_t index = 0; index < stages.size(); ++index) {
    const Stage& stage = stages[index];
    fields_.push_back({stage.name});
    fields_.push_back({stage.name + "_score", Type::kReal});
    for (const auto& [owner, named] : options_.named_scores) {
      if (owner == index)
        fields_.push_back(
            {fmt::format("{}_{}_score", stage.name, NamedLabel(stage, named)), Type::kReal});
    }
    if (stage.list_above) fields_.push_back(ListOfPredictions(stage.name + "_labels", "score"));
    if (stage.unit == Unit::kDocument) continue;
    fields_.push_back({stage.name + "_spans",
                       Type::kList,
                       {{"start", Type::kInteger},
                        {"end", Type::kInteger},
                        {"label", Type::kString},
                        {"score", Type::kReal}}});
    fields_.push_back(
        {stage.name + "_shares", Type::kList, {{"label", Type::kString}, {"share", Type::kReal}}});
  }
  fields_.push_back({options_.reason_name});
  for (std::set<std::string> names; const data::OutputField& field : fields_) {
    if (names.insert(field.name).second) continue;
    throw formats::OptionError("two of the new fields would be named " + formats::Quote(field.name),
                               "give a model another name");
  }
}

std::string VerdictWriter::Fingerprint() const {
  std::string text = formats::JsonString(options_.parent);
  for (const data::OutputField& field : fields_) formats::AppendJsonString(text, field.name);
  return text;
}

void VerdictWriter::Shape(data::RecordRequest& request) const {
  request.needs_ids = false;
  request.passes_records_on = true;
  request.may_skip_files = false;
  if (text_field_.empty()) return;
  request.parent_field = options_.parent;
  const std::string prefix = options_.parent.empty() ? "" : options_.parent + '.';
  for (const data::OutputField& field : std::span(fields_).first(fields_.size() - 1)) {
    request.added_fields.push_back(
        {prefix + field.name, "give the model another name, or nest its fields with --under"});
  }
  if (has_rejects_)
    request.added_fields.push_back(
        {prefix + options_.reason_name, "choose another name with --reason-name"});
}

data::FileFormat VerdictWriter::FormatOf(const data::RecordLayout& layout) const {
  // Lines that the user has declared plain may have any format, and keep it.
  if (text_field_.empty()) return options_.named.value_or(data::FileFormat::kText);
  return data::FormatOf(layout, options_.named);
}

data::RecordWriter VerdictWriter::MakeWriter(
    const std::shared_ptr<const data::RecordLayout>& layout, bool for_rejects) const {
  if (text_field_.empty()) return {data::FileFormat::kText, layout, {}};
  return {FormatOf(*layout),
          layout,
          {.fields = {fields_.begin(), fields_.end() - (for_rejects && has_rejects_ ? 0 : 1)},
           .parent = options_.parent,
           .text_field = text_field_,
           .keeps_byte_order_mark = true}};
}

void VerdictWriter::Append(data::RecordBatch& out, const data::RecordWriter& writer,
                           const data::Record& record, const Verdict& verdict,
                           data::FieldValues& scratch) const {
  const bool is_rewritten = verdict.is_shortened && !verdict.fault;
  const size_t lead = is_rewritten && writer.Guards(verdict.text) ? 1 : 0;
  scratch.Clear();
  for (size_t stage = 0; stage < verdict.findings.size(); ++stage)
    AddValues(stage, verdict, lead, scratch);
  if (!verdict.fault) {
    return writer.Append(out, record, scratch.fields,
                         is_rewritten ? std::optional(verdict.text) : std::nullopt);
  }
  const std::string reason = ReasonName(stages_[verdict.findings.size() - 1], *verdict.fault);
  scratch.fields.resize(fields_.size());
  scratch.fields.back() = data::TextField(reason);
  writer.Append(out, record, scratch.fields);
}

void VerdictWriter::AppendSkipped(data::RecordBatches& out, const data::RecordWriter* rejects,
                                  const data::RecordLayout& /*layout*/,
                                  const data::Record& record) const {
  if (rejects == nullptr) return;
  std::vector<data::Field> values(fields_.size());
  values.back() = data::TextField(kUnreadableReason);
  rejects->AppendUnreadable(out.rejected, record, values);
}

void VerdictWriter::AddValues(size_t stage, const Verdict& verdict, size_t lead,
                              data::FieldValues& values) const {
  const LabelNames& names = stages_[stage].classifier->names();
  const Finding& finding = verdict.findings[stage];
  AddTopPrediction(values, names, finding);
  for (const auto& [owner, named] : options_.named_scores) {
    if (owner != stage) continue;
    values.fields.push_back(finding.is_labelled()
                                ? data::NumberField(SpellScore(values, finding.named[named]))
                                : data::Field{data::Field::Type::kNull});
  }
  if (stages_[stage].list_above)
    AddPredictions(values, names,
                   finding.listed.first(finding.has_text ? finding.listed.size() : 0));
  if (stages_[stage].unit != Unit::kDocument) AddSpans(values, names, finding, verdict, lead);
}

}  // namespace latent::fasttext
