#include "lib/fasttext/files/records.h"

#include <fmt/format.h>

#include <stdexcept>

#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/data/each_line.h"

namespace latent::fasttext {
namespace {

// The parser's fields are the text, and then the id or else the names that will be added.
constexpr size_t kTextField = 0;
constexpr size_t kIdField = 1;

std::string KeyFor(std::string_view name) { return formats::JsonString(name) + ':'; }

}  // namespace

RecordFormat::RecordFormat(const RecordOptions& options, const LabelNames& names, bool lists)
    : options_(options), names_(names), lists_(lists) {
  if (!options.is_json()) return;
  added_names_ = {!options.label_name.empty() ? options.label_name : lists ? "labels" : "label"};
  if (!lists) added_names_.push_back(options.score_name);
  id_key_ = KeyFor(options.id_field);
  label_key_ = KeyFor(added_names_.front());
  score_key_ = KeyFor(options.score_name);
  if (label_key_ == score_key_ || label_key_ == id_key_ || score_key_ == id_key_ ||
      (lists && options.score_name == "label")) {
    throw std::invalid_argument("the id, the label and the score need three different names");
  }

  if ((options.label_name + options.score_name).find('.') != std::string::npos) {
    throw std::invalid_argument(
        "the label and the score are added at the top level, so their names have no dots");
  }

  std::vector<std::string> paths =
      options.id_field.empty() ? added_names_ : std::vector{options.id_field};
  paths.insert(paths.begin(), options.field);
  parser_.emplace(paths);
}

void RecordFormat::Read(const data::LineBlock& block, RecordBatch& batch) {
  batch.records.clear();
  batch.texts.clear();
  batch.skipped = {};
  batch.invalid_utf8 = parser_ ? data::ErrorCounter() : data::FindInvalidUtf8(block);
  batch.error = nullptr;
  // Lowercasing turns two bytes into three at worst, so the storage never moves under the views.
  std::string& storage = batch.text_storage;
  storage.clear();
  if (parser_ || options_.cleaning.any()) storage.reserve(block.text.size() * 3 / 2);

  const auto add = [&](const Record& record, std::string_view text) {
    if (const size_t start = storage.size(); parser_ || options_.cleaning.any()) {
      AppendCleaned(storage, text, options_.cleaning);
      text = {storage.data() + start, storage.size() - start};
    }
    batch.records.emplace_back(record).has_text = !parser_ || !formats::Trimmed(text).empty();
    batch.texts.push_back(text);
  };
  if (!parser_) return data::ForEachLine(block, [&](std::string_view line) { add({line}, line); });

  const auto read = [&](std::string_view line, uint64_t /*index*/) {
    Record record{line};
    const std::string_view text = ReadJson(record);
    add(record, text);
  };
  const auto skip = [&](std::string_view line) { add({.line = line, .malformed = true}, {}); };
  try {
    batch.skipped = data::ReadRecords(block, options_.on_error, read, skip);
  } catch (const data::DataError&) {
    batch.error = std::current_exception();
  }
}

std::string_view RecordFormat::ReadJson(Record& record) {
  const std::span<const formats::JsonField> fields = parser_->Parse(record.line);
  const std::string_view text = parser_->Text(kTextField);
  if (!options_.id_field.empty()) {
    record.id = parser_->Scalar(kIdField).raw;
    return text;
  }
  for (size_t i = 0; i < added_names_.size(); ++i) {
    if (fields[1 + i].type == formats::JsonField::Type::kMissing) continue;
    throw formats::FormatError(
        fmt::format("the record already has a field {}; choose another name with {}",
                    formats::Quote(added_names_[i]), i == 0 ? "--label-name" : "--score-name"),
        1);
  }
  return text;
}

void RecordFormat::AppendLabelled(std::string& out, const Record& record,
                                  std::span<const Prediction> predictions) const {
  std::string_view closing = "}";
  if (options_.id_field.empty()) {
    closing = record.line.substr(record.line.rfind('}'));
    out.append(record.line.data(), closing.data());
  } else {
    out.append("{").append(id_key_).append(record.id);
  }
  out += ',';
  if (!lists_) {
    AppendPrediction(out, label_key_, predictions.empty() ? nullptr : predictions.data());
  } else if (!record.has_text) {
    out.append(label_key_).append("null");
  } else {
    out.append(label_key_).append("[");
    for (const Prediction& prediction : predictions) {
      out += &prediction == predictions.data() ? "{" : ",{";
      AppendPrediction(out, "\"label\":", &prediction);
      out += '}';
    }
    out += ']';
  }
  out.append(closing).append("\n");
}

void RecordFormat::AppendPrediction(std::string& out, std::string_view label_key,
                                    const Prediction* prediction) const {
  out += label_key;
  if (prediction == nullptr) {
    out.append("null,").append(score_key_).append("null");
    return;
  }
  formats::AppendJsonString(out, names_.Short(prediction->label));
  out.append(",").append(score_key_);
  AppendProbability(out, *prediction);
}

void AppendLabels(std::string& out, const LabelNames& names,
                  std::span<const Prediction> predictions, bool with_probabilities) {
  for (const Prediction& prediction : predictions) {
    if (&prediction != predictions.data()) out += ' ';
    out += names.Full(prediction.label);
    if (!with_probabilities) continue;
    out += ' ';
    AppendProbability(out, prediction);
  }
  out += '\n';
}

}  // namespace latent::fasttext
