// Documents as bags of a model's terms, whether they come as records of text or as a matrix.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/lda/grouping.h"
#include "formats/lda/topic_model.h"
#include "lib/data/context.h"
#include "lib/data/record_reader.h"
#include "lib/lda/corpus.h"
#include "lib/lda/files/matrix_reader.h"
#include "lib/lda/text/tokenizer.h"
#include "lib/lda/variational/fitter.h"

namespace latent::lda {

struct BagInputs {
  data::RecordInputs records;
  bool tokenized = false;  // The text's words stand between spaces, whatever the model's rules.
  // The remaining fields are for a matrix.
  std::string vocab;  // Empty if its columns are the model's terms.
  std::string ids;    // A line for each row; without it, rows are known by their numbers.
  bool transpose = false;
};

// What a job needs of each document, beside its id and its terms.
struct BagRequest {
  bool text = false;
  bool sequence = false;
  bool unknown_words = false;
  // If set, a matrix without a dictionary has this model's terms, which are the first of the
  // reader's.
  const formats::TopicModel* columns = nullptr;
  std::vector<std::string> fields;  // The records must then have fields. See RecordRequest.
  bool other_fields = false;
  std::optional<formats::Grouping> grouping;  // The first value is then the name of its group.
};

struct Bag {
  struct Value {
    std::string text;  // Empty for a null. The items of a list have spaces between them.
    std::string json;
  };

  std::string id;
  bool id_is_json = true;  // The id is a JSON value as it stands: a number, a Boolean or null.
  std::string text;
  std::vector<Value> values;
  std::vector<uint32_t> sequence;        // The terms in the order of the text.
  std::vector<TermWeight> terms;         // Distinct and in rising order; none if no word is known.
  std::map<std::string, float> unknown;  // The weight of each content word that the model lacks.
  std::vector<float> theta;              // Set by ForEachInferred.
};

class BagReader {
 public:
  // Reads the whole of a matrix now, and streams anything else. The model outlives the reader.
  BagReader(const BagInputs& inputs, const formats::TopicModel& model, data::Context& context,
            const BagRequest& request = {});

  // A matrix has no text, and so no sequences.
  bool is_matrix() const { return corpus_.has_value(); }
  // The names of a bag's values. Those of the other fields are known from the first batch on.
  const std::vector<std::string>& fields() const { return records_.request().value_fields; }

  // Threads call `work` for each document of a batch, with a fitter of their own and the batch's
  // text to add to. Then `write` is called for each batch in order. Call it once.
  void Run(const std::function<void(Bag&, Fitter&, std::string& text)>& work,
           const std::function<void(std::span<const Bag>, std::string_view text)>& write);

  // In place of Run: visits the documents in order, each with its share of each topic.
  void ForEachInferred(const std::function<void(const Bag&)>& visit);

 private:
  void ReadMatrix(MatrixReader matrix, const BagInputs& inputs);
  void ReadRows(data::Interval rows, Corpus::Block& block, std::vector<Bag>& bags) const;
  data::ErrorCounter Parse(const data::RecordBlock& block, std::vector<Bag>& bags) const;

  const formats::TopicModel& model_;
  data::Context& context_;
  BagRequest request_;
  data::RecordReader records_;
  Lexicon lexicon_;

  std::optional<Corpus> corpus_;    // The matrix, if that is what the input is.
  std::vector<std::string> words_;  // Of its terms, if it may have more than the model.
  std::vector<std::string> row_ids_;
  data::Interval rows_;
};

}  // namespace latent::lda
