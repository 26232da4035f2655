// What ft-predict writes for a record: its labels, a new row, or the record with fields added.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/fasttext/files/labelling.h"
#include "lib/fasttext/predict/explainer.h"

namespace latent::fasttext {

struct AnswerOptions {
  std::string label_name;  // By default "label", or "labels" for a list.
  std::string score_name = "score";
  size_t explained = 0;  // How many features of the top label go into the field "why".
  std::optional<data::FileFormat> named;  // The format that the names of the outputs promise.
};

class AnswerWriter final : public Answers {
 public:
  // Throws std::invalid_argument for names that clash. If the stage has a selection, plain lines
  // are passed on in place of their labels.
  AnswerWriter(const Stage& stage, const data::RecordInputs& inputs, AnswerOptions options);

  bool needs_probabilities() const {
    return with_probabilities_ || style_ == Style::kRows || style_ == Style::kRecords;
  }

  void Shape(data::RecordRequest& request) const override;
  bool NeedsRecords(const data::RecordLayout& layout) const override {
    return style_ != Style::kLabels || layout.kind == data::RecordLayout::Kind::kFiles;
  }
  data::FileFormat FormatOf(const data::RecordLayout& layout) const override;
  data::RecordWriter MakeWriter(const std::shared_ptr<const data::RecordLayout>& layout,
                                bool for_rejects) const override;
  // A record without text gets null in place of its labels.
  void Append(data::RecordBatch& out, const data::RecordWriter& writer, const data::Record& record,
              const Verdict& verdict, data::FieldValues& scratch) const override;
  void AppendSkipped(data::RecordBatches& out, const data::RecordWriter* rejects,
                     const data::RecordLayout& layout, const data::Record& record) const override;

 private:
  enum class Style {
    kLabels,   // What fasttext predict prints. For a whole file, its id and a tab come first.
    kLines,    // The line as it was, or the path of a whole file.
    kRows,     // The id and the answer.
    kRecords,  // The record and the answer.
  };

  void AppendLabels(std::string& out, std::span<const Prediction> predictions) const;
  std::vector<Contribution> Explain(const Verdict& verdict) const;

  const Stage& stage_;
  const LabelNames& names_;
  AnswerOptions options_;
  Style style_;
  bool lists_;
  bool with_probabilities_;
  bool is_plain_;
  std::optional<Explainer> explainer_;
  std::vector<data::OutputField> fields_;  // The fields that are written or added.
};

}  // namespace latent::fasttext
