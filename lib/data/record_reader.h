// The one reader of records. It cuts the inputs into blocks, which threads then parse.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "lib/data/folder.h"
#include "lib/data/record.h"
#include "lib/data/record_file.h"
#include "lib/data/record_parser.h"

namespace latent::data {

class RecordReader {
 public:
  // Throws as RequiredFields and ListInputs do.
  RecordReader(RecordInputs inputs, io::Context& context, RecordRequest request = {});

  const RecordInputs& inputs() const { return inputs_; }
  const RecordRequest& request() const { return request_; }

  // The stored size of the shard's inputs, unless one is a pipe.
  std::optional<double> stored_bytes() const { return list_.bytes; }

  // If the only input is a file that would be read as lines, and not as `plain` ones, its reader.
  // Before the first Next, the caller may peek there, and take it away if it holds something else.
  LineReader* OnlyFile();

  // Returns false at the end. A block is cut short rather than wait for more input.
  bool Next(RecordBlock& block);

  // Each thread has its own, which must not outlive this.
  RecordParser MakeParser() const { return {inputs_, request_, *context_}; }

 private:
  bool IsOneRecord(const InputFile& file) const {
    return file.is_in_folder && !has_fields_ && request_.reads_files_whole;
  }
  bool NextOfFile(RecordBlock& block);
  bool NextFiles(RecordBlock& block);
  void AddOtherFields(const RecordBlock& block, const std::string& path);
  void RequireFirstLayout(RecordBlock& block, const std::string& path);

  io::Context* context_;
  RecordInputs inputs_;
  RecordRequest request_;
  bool has_fields_;
  InputList list_;   // Without the files after the shard.
  size_t next_ = 0;  // The file that is being read.
  std::optional<LineReader> only_file_;
  std::unique_ptr<RecordFile> file_;
  std::shared_ptr<const RecordLayout> first_layout_;
  uint64_t records_ = 0;  // In the files before `next_`, and for a folder's files none.
  double bytes_done_ = 0;
};

}  // namespace latent::data
