// Documents as bags of a model's terms, whether they come as records of text or as a matrix.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/lda/topic_model.h"
#include "lib/data/observer.h"
#include "lib/data/record_reader.h"
#include "lib/lda/corpus.h"
#include "lib/lda/files/matrix_reader.h"
#include "lib/lda/text/tokenizer.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {

struct BagInputs {
  data::RecordInputs text;
  bool tokenized = false;  // The text's words stand between spaces, whatever the model's rules.
  // The remaining fields are for a matrix.
  std::string vocabulary;  // Empty if its columns are the model's terms.
  std::string ids;         // A line for each row; without it, rows are known by their numbers.
  bool transpose = false;
};

struct DocumentId {
  std::string text;
  bool is_json = true;  // The text is a JSON value as it stands: a number, a Boolean or null.
};

struct Bag {
  DocumentId id;
  std::string opening;            // The start of its text, if it has one.
  std::vector<TermWeight> terms;  // Distinct and in rising order; none if no word is known.

  double Tokens() const;
};

class BagReader {
 public:
  // Reads the whole of a matrix now, and streams anything else.
  BagReader(const BagInputs& inputs, const formats::TopicModel& model, parallel::ThreadPool& pool,
            data::Observer& observer);

  // Calls work(bags, result, worker) for runs of documents in parallel, and then write(bags,
  // result) for each in order. Results are reused. Call it once.
  template <class Result, class Work, class Write>
  void Run(const Work& work, const Write& write) {
    struct Job {
      Batch batch;
      Result result;
    };
    parallel::RunPipeline<Job>(
        pool_, {.read = [&](Job& job) { return Read(job.batch); },
                .work =
                    [&](Job& job, int worker) {
                      Fill(job.batch);
                      work(std::span<const Bag>(job.batch.bags), job.result, worker);
                    },
                .write =
                    [&](Job& job) {
                      write(std::span<const Bag>(job.batch.bags), job.result);
                      Count(job.batch);
                    }});
    Report();
  }

  const data::Shard& shard() const { return records_.inputs().shard; }

 private:
  struct Batch {
    data::RecordBlock records;
    std::vector<Bag> bags;
    data::ErrorCounter skipped;
  };

  void ReadMatrix(MatrixReader matrix, const BagInputs& inputs, const formats::TopicModel& model);
  bool Read(Batch& batch);
  bool ReadRows(std::vector<Bag>& bags);
  const Document* PeekRow();
  void Fill(Batch& batch) const;
  void Count(const Batch& batch);
  void Report() const;

  parallel::ThreadPool& pool_;
  data::Observer& observer_;
  data::RecordReader records_;
  Lexicon lexicon_;

  std::optional<Corpus> corpus_;  // The matrix, if that is what the input is.
  std::vector<std::string> row_ids_;
  data::Interval rows_;
  uint32_t next_row_ = 0;
  Corpus::Block block_;
  size_t next_block_ = 0;
  size_t next_in_block_ = 0;

  uint64_t documents_ = 0;
  uint64_t wordless_ = 0;
  data::ErrorCounter skipped_;
};

}  // namespace latent::lda
