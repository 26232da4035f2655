// What ft-predict writes for a record: its labels, a new row, or the record with fields added.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/data/record_writer.h"
#include "lib/fasttext/label_names.h"
#include "lib/fasttext/predict/ranking.h"

namespace latent::fasttext {

struct AnswerOptions {
  std::string label_name;  // By default "label", or "labels" for a list.
  std::string score_name = "score";
  std::optional<data::FileFormat> named;  // The format that the names of the outputs promise.
};

// Threads may share a writer.
class AnswerWriter {
 public:
  // Throws std::invalid_argument for names that clash. `filters` says that plain lines are passed
  // on in place of their labels.
  AnswerWriter(const LabelNames& names, const Query& query, const data::RecordInputs& inputs,
               AnswerOptions options, bool filters);

  // Adds what the answers need from the reader.
  void Shape(data::RecordRequest& request) const;
  bool needs_probabilities() const {
    return with_probabilities_ || style_ == Style::kRows || style_ == Style::kRecords;
  }
  bool writes_ids(const data::RecordLayout& layout) const {
    return style_ == Style::kRows || layout.kind == data::RecordLayout::Kind::kFiles;
  }

  bool writes_only_labels(const data::RecordLayout& layout) const {
    return style_ == Style::kLabels && !writes_ids(layout);
  }

  // Settles the format by the first records that are read, and returns it. The calls below
  // need the format.
  data::FileFormat Settle(const data::RecordLayout& layout);
  std::string Header(const data::RecordLayout& layout) const;
  // For any answer but labels alone. A record without text gets null in place of its labels.
  void Append(std::string& out, const data::RecordLayout& layout, const data::Record& record,
              bool has_text, std::span<const Prediction> predictions) const;

  // The predictions alone: for JSON an array of objects, and otherwise words between spaces.
  void AppendList(std::string& out, std::span<const Prediction> predictions) const;

 private:
  enum class Style {
    kLabels,   // What fasttext predict prints. For a whole file, its id and a tab come first.
    kLines,    // The line as it was, or the path of a whole file.
    kRows,     // The id and the answer.
    kRecords,  // The record and the answer.
  };

  const LabelNames& names_;
  AnswerOptions options_;
  Style style_;
  bool lists_;
  bool with_probabilities_;
  bool is_plain_;
  std::vector<std::string> fields_;  // The fields that are written or added.
  data::FileFormat format_ = data::FileFormat::kText;
  std::optional<data::RecordWriter> writer_;
};

}  // namespace latent::fasttext
