// The stages of the pipeline that ft-predict and ft-filter share: from blocks of records, through a
// cascade of models, to the outputs.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "lib/data/context.h"
#include "lib/data/record_outputs.h"
#include "lib/data/record_reader.h"
#include "lib/fasttext/filter/cascade.h"
#include "lib/fasttext/filter/tally.h"

namespace latent::fasttext {

// What a tool writes for each record. Threads share one.
class Answers {
 public:
  virtual ~Answers() = default;

  // Adds what the answers need from the reader.
  virtual void Shape(data::RecordRequest& request) const = 0;
  // If not, the calls below get empty records, which is quicker.
  virtual bool NeedsRecords(const data::RecordLayout& /*layout*/) const { return true; }
  virtual data::FileFormat FormatOf(const data::RecordLayout& layout) const = 0;
  virtual data::RecordWriter MakeWriter(const std::shared_ptr<const data::RecordLayout>& layout,
                                        bool for_rejects) const = 0;

  // `scratch` is the thread's own.
  virtual void Append(data::RecordBatch& out, const data::RecordWriter& writer,
                      const data::Record& record, const Verdict& verdict,
                      data::FieldValues& scratch) const = 0;
  // For a record that is skipped. `rejects` is null if there is no such output.
  virtual void AppendSkipped(data::RecordBatches& out, const data::RecordWriter* rejects,
                             const data::RecordLayout& layout,
                             const data::Record& record) const = 0;
};

// A fault of an input, as opposed to one of a model or an output.
class UnreadableInput : public data::DataError {
 public:
  explicit UnreadableInput(const std::exception& error) : DataError(error) {}
};

// The name of one part of a split by label. No label's has an unescaped @.
inline std::string PartName(const LabelNames& names, size_t part) {
  return part < names.size() ? names.FileStem(part) : "@no-text";
}

// Inputs whose records share their outputs.
struct LabelledStream {
  data::RecordReader reader;
  data::RecordOutputs& outputs;
  bool is_settled = false;
  data::ErrorCounter errors;
  Tally tally;
};

class Labelling {
 public:
  struct Options {
    std::span<const Stage> stages;
    data::RecordInputs inputs;
    size_t block_bytes;
    bool exact = false;
    bool tallies_findings = false;
    // The stage whose top label is the number of a kept record's part, if the outputs are split.
    // Records without a label go to the part after the last label's.
    size_t split_stage = 0;
  };

  struct Job {
    data::RecordBlock block;
    data::RecordBatches batches;
    data::ErrorCounter errors;
    std::exception_ptr failure;  // Why the answers stop before the block does.
    Tally tally;
  };

  // The stages, the answers and the context outlive this.
  Labelling(Options options, const Answers& answers, data::Context& context);
  ~Labelling();

  // For the readers of its streams.
  const data::RecordRequest& request() const { return request_; }

  bool Read(LabelledStream& stream, Job& job) const;
  void Work(const LabelledStream& stream, Job& job, int worker);
  static void Write(LabelledStream& stream, const Job& job);

  // All three, for a job of one stream.
  void Run(LabelledStream& stream);

  uint64_t rescored() const;

  // Frees the workers' buffers side by side. It ends the use of `rescored`.
  void ReleaseWorkers();

 private:
  class Worker;

  Options options_;
  const Answers& answers_;
  data::Context& context_;
  data::RecordRequest request_;
  std::vector<std::unique_ptr<Worker>> workers_;  // Each is made when it is first needed.
};

}  // namespace latent::fasttext
