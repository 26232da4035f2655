// What ft-filter writes: each record as it was, with what the models found and why it was rejected.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/fasttext/files/labelling.h"

namespace latent::fasttext {

struct VerdictOptions {
  std::string parent;  // Any object or struct that gets the new fields.
  std::string reason_name = "reason";
  // The scores that are written besides the top ones: the stage, and the index of its named label.
  std::vector<std::pair<size_t, size_t>> named_scores;
  std::optional<data::FileFormat> named;  // The format that the name of the output promises.
};

// "language" for a stage's top score, and "quality:hq" for another. A Fault numbers them.
std::string ScoreName(const Stage& stage, uint32_t score);

// Such as "language:label" or "quality:hq:low".
std::string ReasonName(const Stage& stage, Fault fault);
inline constexpr const char* kUnreadableReason = "unreadable";

class VerdictWriter final : public Answers {
 public:
  // Throws an OptionError if two fields would have one name.
  VerdictWriter(std::span<const Stage> stages, const data::RecordInputs& inputs,
                VerdictOptions options, bool has_rejects);

  // Differs between writers that would add different fields.
  std::string Fingerprint() const;

  void Shape(data::RecordRequest& request) const override;
  data::FileFormat FormatOf(const data::RecordLayout& layout) const override;
  data::RecordWriter MakeWriter(const std::shared_ptr<const data::RecordLayout>& layout,
                                bool for_rejects) const override;
  void Append(data::RecordBatch& out, const data::RecordWriter& writer, const data::Record& record,
              const Verdict& verdict, data::FieldValues& scratch) const override;
  void AppendSkipped(data::RecordBatches& out, const data::RecordWriter* rejects,
                     const data::RecordLayout& layout, const data::Record& record) const override;

 private:
  void AddValues(size_t stage, const Verdict& verdict, size_t lead,
                 data::FieldValues& values) const;

  std::span<const Stage> stages_;
  VerdictOptions options_;
  bool has_rejects_;
  std::string text_field_;                 // Empty for plain lines, which gain nothing.
  std::vector<data::OutputField> fields_;  // The reason is the last.
};

}  // namespace latent::fasttext
