// The lines of a block as records to classify, and the answers that are written for them.
#pragma once

#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json_record.h"
#include "lib/data/error_counter.h"
#include "lib/data/line_reader.h"
#include "lib/fasttext/cleaning.h"
#include "lib/fasttext/predict/label_names.h"
#include "lib/fasttext/predict/ranking.h"

namespace latent::fasttext {

struct RecordOptions {
  std::string field;       // The text's place in a JSON record; empty for plain text.
  std::string id_field;    // If given, an answer holds this and not the whole record.
  std::string label_name;  // By default "label", or "labels" for a list.
  std::string score_name = "score";
  data::OnError on_error = data::OnError::kFail;
  Cleaning cleaning;

  bool is_json() const { return !field.empty(); }
};

struct Record {
  std::string_view line;
  std::string_view id;  // As JSON.
  bool has_text = true;
  bool malformed = false;
};

// The views live as long as the block, and until the batch is filled again.
struct RecordBatch {
  std::vector<Record> records;
  std::vector<std::string_view> texts;  // One for each record.
  data::ErrorCounter skipped;
  data::ErrorCounter invalid_utf8;
  std::exception_ptr error;  // Why the records stop before the block does.
  std::string text_storage;
};

// Each thread has its own.
class RecordFormat {
 public:
  // `lists` chooses a list of labels over a single one.
  RecordFormat(const RecordOptions& options, const LabelNames& names, bool lists);

  void Read(const data::LineBlock& block, RecordBatch& batch);

  // The JSON record with its labels added, or only its id with them, and a line feed.
  void AppendLabelled(std::string& out, const Record& record,
                      std::span<const Prediction> predictions) const;

 private:
  std::string_view ReadJson(Record& record);
  void AppendPrediction(std::string& out, std::string_view label_key,
                        const Prediction* prediction) const;

  const RecordOptions& options_;
  const LabelNames& names_;
  bool lists_;
  std::vector<std::string> added_names_;
  std::optional<formats::JsonRecordParser> parser_;
  std::string id_key_;  // These three are quoted, and end in a colon.
  std::string label_key_;
  std::string score_key_;
};

// What fasttext predict prints for a line, or predict-prob.
void AppendLabels(std::string& out, const LabelNames& names,
                  std::span<const Prediction> predictions, bool with_probabilities);

}  // namespace latent::fasttext
