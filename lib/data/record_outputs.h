// Where the records of one stream go: those that are kept, to one file or to the parts of a split,
// and those that are rejected.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "lib/data/record_writer.h"
#include "lib/io/output.h"

namespace latent::data {

// One block's records, sorted by output.
struct RecordBatches {
  void Clear();

  RecordBatch kept;
  RecordBatch rejected;
  std::map<size_t, RecordBatch> parts;
};

// One file of records.
class RecordOutput {
 public:
  explicit RecordOutput(io::Output output) : output_(std::move(output)) {}

  io::Output& output() { return output_; }
  const io::Output& output() const { return output_; }
  size_t waiting_bytes() const { return waiting_.Bytes(); }

  // The writer outlives the calls below.
  void Start(const RecordWriter& writer, bool has_header);
  // A batch that is not packed waits for others, since small pieces compress badly.
  void Write(const RecordBatch& batch);
  void Flush();
  void Finish(std::vector<io::PendingFile*>& drafts);

 private:
  io::Output output_;
  const RecordWriter* writer_ = nullptr;
  RecordBatch waiting_;
  std::unique_ptr<ParquetAssembler> assembler_;
};

// The caller opens the outputs, and commits them with CommitTogether.
class RecordOutputs {
 public:
  struct Split {
    // Called when the part gets its first record. The flag says that its draft must have a name.
    std::function<io::Output(size_t part, bool is_named)> open;
    std::optional<io::Compression> compression;
    size_t max_unnamed_drafts;
  };

  // Called once, before any record is written. Only the first shard of a job `opens_inputs`, and
  // has a header, but every part of a split has one.
  void Start(RecordWriter for_kept, RecordWriter for_rejects, bool opens_inputs);
  const RecordWriter& kept_writer() const { return *kept_writer_; }
  const RecordWriter& rejects_writer() const { return *rejects_writer_; }

  // Workers may call this at once, to compress side by side.
  void Pack(RecordBatches& batches) const;
  void Write(const RecordBatches& batches);
  void Finish(std::vector<io::PendingFile*>& drafts);

  // Told the format of the records before any is written, or that the input has none. It may refuse
  // the format, or set the `split`.
  std::function<void(std::optional<FileFormat>)> settle = [](auto /*format*/) {};
  std::optional<RecordOutput> kept;
  std::optional<RecordOutput> rejects;
  std::optional<Split> split;  // In place of `kept`.
  std::map<size_t, RecordOutput> parts;

 private:
  std::optional<RecordWriter> kept_writer_;
  std::optional<RecordWriter> rejects_writer_;
  size_t waiting_bytes_ = 0;  // In the parts.
};

}  // namespace latent::data
