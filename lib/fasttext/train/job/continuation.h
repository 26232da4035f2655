// Starts a model from an earlier one, its base, whose words and labels it keeps.
#pragma once

#include "lib/fasttext/model.h"
#include "lib/fasttext/train/job/training_job.h"

namespace latent::fasttext {

// The options with the base's settings. Throws an OptionError for one that is set otherwise and
// cannot change, or a DataError if the base cannot be trained further.
TrainOptions InheritOptions(const Model& base, TrainOptions options);

// Joins the base's vocabulary and counts to those of the model, which keeps the base alive.
void AddVocabulary(Model& model, const Model& base);

// The row of each of the base's input rows in a model that has gained words.
class InheritedRows {
 public:
  InheritedRows(const formats::FastTextModel& base, const formats::FastTextModel& model,
                const Features& features);

  uint32_t operator[](size_t row) const {
    return row < words_.size() ? words_[row] : row + new_words_;
  }

  // The reverse, unless the row is that of a new word.
  std::optional<uint32_t> InBase(uint32_t row) const;

 private:
  std::vector<uint32_t> words_;
  std::vector<std::optional<uint32_t>> words_in_base_;
  uint32_t new_words_;
};

// Copies the base's weights into the matrices of the job's model, which have their random start.
void InheritRows(const Model& base, const TrainingJob& job, MutableRows input, MutableRows output,
                 parallel::ThreadPool& pool);

}  // namespace latent::fasttext
