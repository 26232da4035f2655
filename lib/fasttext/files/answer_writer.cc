#include "lib/fasttext/files/answer_writer.h"

#include <array>
#include <set>
#include <stdexcept>
#include <utility>

#include "formats/tsv.h"

namespace latent::fasttext {

using data::FileFormat;
using Type = data::Field::Type;

AnswerWriter::AnswerWriter(const LabelNames& names, const Query& query,
                           const data::RecordInputs& inputs, AnswerOptions options, bool filters)
    : names_(names),
      options_(std::move(options)),
      lists_(query.k != 1),
      with_probabilities_(query.needs_probabilities),
      is_plain_(inputs.plain) {
  if (!inputs.fields.empty()) {
    style_ = inputs.id_field.empty() ? Style::kRecords : Style::kRows;
  } else {
    style_ = filters ? Style::kLines : options_.named ? Style::kRows : Style::kLabels;
  }
  if (options_.label_name.empty()) options_.label_name = lists_ ? "labels" : "label";
  if (style_ == Style::kRows) fields_ = {inputs.id_field.empty() ? "id" : inputs.id_field};
  fields_.push_back(options_.label_name);
  if (!lists_) fields_.push_back(options_.score_name);

  if (std::set(fields_.begin(), fields_.end()).size() < fields_.size() ||
      (lists_ && options_.score_name == "label")) {
    throw std::invalid_argument("the id, the label and the score need three different names");
  }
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
  request.added_fields = {{options_.label_name, "--label-name"}};
  if (!lists_) request.added_fields.push_back({options_.score_name, "--score-name"});
}

FileFormat AnswerWriter::Settle(const data::RecordLayout& layout) {
  format_ = data::FormatOf(layout, options_.named);
  // Lines that the user has declared plain may have any format, and keep it.
  if (style_ == Style::kRows || (style_ == Style::kLines && is_plain_))
    format_ = options_.named.value_or(format_);
  if (style_ == Style::kRows || style_ == Style::kRecords) writer_.emplace(format_, fields_);
  return format_;
}

std::string AnswerWriter::Header(const data::RecordLayout& layout) const {
  std::string header;
  if (style_ == Style::kRows) writer_->AppendHeader(header);
  if (style_ == Style::kRecords) writer_->AppendHeader(header, layout);
  return header;
}

void AnswerWriter::Append(std::string& out, const data::RecordLayout& layout,
                          const data::Record& record, bool has_text,
                          std::span<const Prediction> predictions) const {
  if (style_ == Style::kLines) {
    out.append(record.raw).append(record.line_end);
    return;
  }
  if (style_ == Style::kLabels) {
    formats::AppendTsvField(out, record.id.text);
    AppendList(out += '\t', predictions);
    out += '\n';
    return;
  }
  std::string text;  // A single score is short enough to need no allocation.
  std::array<data::Field, 3> values = {record.id};
  if (has_text && lists_) {
    AppendList(text, predictions);
    values[1] =
        format_ == FileFormat::kJson ? data::Field{Type::kArray, text} : data::TextField(text);
  } else if (has_text && !predictions.empty()) {
    AppendProbability(text, predictions.front());
    values[1] = data::TextField(names_.Short(predictions.front().label));
    values[2] = data::NumberField(text);
  }
  if (style_ == Style::kRows)
    return writer_->AppendRow(out, std::span(values).first(fields_.size()));
  writer_->AppendRecord(out, layout, record, std::span(values).subspan(1, fields_.size()));
}

void AnswerWriter::AppendList(std::string& out, std::span<const Prediction> predictions) const {
  const bool is_json = format_ == FileFormat::kJson;
  if (is_json) out += '[';
  for (const Prediction& prediction : predictions) {
    if (&prediction != predictions.data()) out += is_json ? ',' : ' ';
    if (is_json) {
      out += R"({"label":)";
      formats::AppendJsonString(out, names_.Short(prediction.label));
      out += ',';
      formats::AppendJsonString(out, options_.score_name);
    } else {
      out +=
          style_ == Style::kLabels ? names_.Full(prediction.label) : names_.Short(prediction.label);
    }
    if (!needs_probabilities()) continue;
    out += is_json ? ':' : ' ';
    AppendProbability(out, prediction);
    if (is_json) out += '}';
  }
  if (is_json) out += ']';
}

}  // namespace latent::fasttext
