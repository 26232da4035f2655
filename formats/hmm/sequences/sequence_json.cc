#include "formats/hmm/sequences/sequence_json.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "formats/json_record.h"

namespace latent::formats {
namespace {

// JSON has no infinity.
std::string ScoreField(std::string_view key, double score) {
  return std::isfinite(score) ? fmt::format(R"(,"{}":{})", key, score)
                              : fmt::format(R"(,"{}":null)", key);
}

}  // namespace

SequenceJsonWriter::SequenceJsonWriter(ByteSink sink, const Alphabet& states,
                                       ByteQueue* confidences)
    : sink_(std::move(sink)), states_(states, ValueList::Style::kJson) {
  if (confidences != nullptr) confidences_.emplace(*confidences, ',');
}

void SequenceJsonWriter::Begin(const SequenceName& name) {
  text_ = R"({"name":)";
  AppendJsonString(text_, name.Text());
  sink_(text_ += R"(,"states":[)");
  text_ = "]";
  states_.Restart();
}

void SequenceJsonWriter::AppendWithConfidences(std::span<const uint32_t> values,
                                               std::span<const float> confidences) {
  Append(values);
  if (confidences_) confidences_->Append(confidences);
}

void SequenceJsonWriter::Score(const SequenceScores& scores) {
  if (scores.path) text_ += ScoreField("path_score", *scores.path);
  text_ += ScoreField("log_likelihood", scores.likelihood);
}

void SequenceJsonWriter::End() {
  if (confidences_) {
    sink_(R"(],"confidences":[)");
    confidences_->Finish(sink_);
  }
  sink_(text_ += "}\n");
}

}  // namespace latent::formats
