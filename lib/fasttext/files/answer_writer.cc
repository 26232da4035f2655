#include "lib/fasttext/files/answer_writer.h"

#include <fmt/format.h>

#include <set>
#include <stdexcept>
#include <utility>

#include "formats/tsv.h"
#include "lib/fasttext/files/prediction_fields.h"

namespace latent::fasttext {

namespace {

using data::FileFormat;

constexpr const char* kWhy = "why";

std::string SpellWeight(double weight) { return fmt::format("{:.4g}", weight); }

}  // namespace

AnswerWriter::AnswerWriter(const Stage& stage, const data::RecordInputs& inputs,
                           AnswerOptions options)
    : stage_(stage),
      names_(stage.classifier->names()),
      options_(std::move(options)),
      lists_(stage.query.k != 1),
      with_probabilities_(stage.query.needs_probabilities),
      is_plain_(inputs.plain) {
  if (!inputs.fields.empty()) {
    style_ = inputs.id_field.empty() ? Style::kRecords : Style::kRows;
  } else {
    style_ = stage.selection ? Style::kLines : options_.named ? Style::kRows : Style::kLabels;
  }
  if (options_.label_name.empty()) options_.label_name = lists_ ? "labels" : "label";
  if (style_ == Style::kRows) fields_ = {{inputs.id_field.empty() ? "id" : inputs.id_field}};
  if (lists_) {
    fields_.push_back(ListOfPredictions(options_.label_name, options_.score_name));
  } else {
    fields_.push_back({options_.label_name});
    fields_.push_back({options_.score_name, data::OutputField::Type::kReal});
  }
  if (options_.explained > 0) {
    using enum data::OutputField::Type;
    explainer_.emplace(*stage.classifier);
    fields_.push_back({kWhy, kList, {{"feature", kString}, {"weight", kReal}}});
  }

  std::set<std::string> names;
  for (const data::OutputField& field : fields_) names.insert(field.name);
  if (names.size() < fields_.size() || (lists_ && options_.score_name == "label"))
    throw std::invalid_argument("the id, the label and the score need three different names");
  if ((options_.label_name + options_.score_name).find('.') != std::string::npos) {
    throw std::invalid_argument(
        "the label and the score are added at the top level, so their names have no dots");
  }
}

void AnswerWriter::Shape(data::RecordRequest& request) const {
  request.needs_ids = style_ == Style::kRows;
  request.needs_one_layout =
      style_ == Style::kRecords || (style_ == Style::kRows && !options_.named);
  if (style_ != Style::kRecords) return;
  request.passes_records_on = true;
  request.added_fields = {{options_.label_name, "choose another name with --label-name"}};
  if (!lists_)
    request.added_fields.push_back({options_.score_name, "choose another name with --score-name"});
  if (explainer_) request.added_fields.push_back({kWhy, "write only the answers, with --id-field"});
}

FileFormat AnswerWriter::FormatOf(const data::RecordLayout& layout) const {
  const FileFormat own = data::FormatOf(layout, options_.named);
  if (style_ == Style::kRows)
    return options_.named.value_or(own == FileFormat::kParquet ? FileFormat::kJson : own);
  // Lines that the user has declared plain may have any format, and keep it.
  return style_ == Style::kLines && is_plain_ ? options_.named.value_or(own) : own;
}

data::RecordWriter AnswerWriter::MakeWriter(const std::shared_ptr<const data::RecordLayout>& layout,
                                            bool /*for_rejects*/) const {
  if (style_ == Style::kLabels || style_ == Style::kLines) return {FileFormat::kText, layout, {}};
  return {FormatOf(*layout), style_ == Style::kRecords ? layout : nullptr, {.fields = fields_}};
}

void AnswerWriter::Append(data::RecordBatch& out, const data::RecordWriter& writer,
                          const data::Record& record, const Verdict& verdict,
                          data::FieldValues& scratch) const {
  const Finding& finding = verdict.findings.front();
  if (style_ == Style::kLines) return writer.Append(out, record, {});
  if (style_ == Style::kLabels) {
    if (!record.raw.empty()) {
      formats::AppendTsvField(out.bytes, record.id.text);
      out.bytes += '\t';
    }
    AppendLabels(out.bytes, finding.ranked);
    for (const auto& [feature, weight] : Explain(verdict))
      formats::AppendTsvField(out.bytes += '\t', feature + ' ' + SpellWeight(weight));
    out.bytes += '\n';
    return;
  }
  scratch.Clear();
  if (style_ == Style::kRows) scratch.fields.push_back(record.id);
  if (!lists_) {
    AddTopPrediction(scratch, names_, finding);
  } else if (finding.has_text && stage_.selection) {
    AddPredictions(scratch, names_, stage_.selection->Listed(finding.ranked));
  } else if (finding.has_text) {
    AddPredictions(scratch, names_, finding.ranked);
  } else {
    scratch.fields.push_back({data::Field::Type::kNull});
  }
  const std::vector<Contribution> why = Explain(verdict);
  if (explainer_)
    scratch.fields.push_back({why.empty() ? data::Field::Type::kNull : data::Field::Type::kArray});
  for (const auto& [feature, weight] : why) {
    scratch.fields.back().items.push_back(feature);
    scratch.fields.back().items.push_back(scratch.digits.emplace_back(SpellWeight(weight)));
  }
  writer.Append(out, record, scratch.fields);
}

void AnswerWriter::AppendSkipped(data::RecordBatches& out, const data::RecordWriter* rejects,
                                 const data::RecordLayout& layout,
                                 const data::Record& record) const {
  // A skipped line has an empty answer, so that later ones stay in place.
  if (!NeedsRecords(layout)) out.kept.bytes += '\n';
  if (rejects == nullptr) return;
  if (rejects->format() == FileFormat::kParquet) {
    rejects->Append(out.rejected, record, std::vector<data::Field>(fields_.size()));
  } else {
    out.rejected.bytes.append(record.raw).append(record.line_end);
  }
}

void AnswerWriter::AppendLabels(std::string& out, std::span<const Prediction> predictions) const {
  for (const Prediction& prediction : predictions) {
    if (&prediction != predictions.data()) out += ' ';
    out += names_.Full(prediction.label);
    if (with_probabilities_) AppendProbability(out += ' ', prediction);
  }
}

std::vector<Contribution> AnswerWriter::Explain(const Verdict& verdict) const {
  const Finding& finding = verdict.findings.front();
  const bool shows_label =
      style_ == Style::kLabels ? !finding.ranked.empty() : finding.is_labelled();
  if (!explainer_ || !shows_label) return {};
  std::string cleaned;
  AppendCleaned(cleaned, verdict.text, stage_.cleaning);
  return explainer_->Explain(cleaned, finding.ranked.front().label, options_.explained);
}

}  // namespace latent::fasttext
