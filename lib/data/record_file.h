// One file of records: finds its format, and cuts a shard's part of it into blocks.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/data/line_reader.h"
#include "lib/data/record.h"

namespace latent::data {

class RecordFile {
 public:
  // `opened` may be a reader of the whole file that has only been peeked at.
  RecordFile(const std::string& path, io::Context& context, const Overlap& overlap,
             const RecordInputs& inputs, const RecordRequest& request,
             std::optional<LineReader> opened);

  // Fills in all but the block's `files`, counting `records_before` within this file. A table
  // without rows still gives one block, for the sake of its header.
  bool Next(RecordBlock& block);

  // The lines or rows up to the end of the last block. In a shard, only if ids are needed.
  uint64_t records() const { return records_; }

 private:
  void FindLayout(std::vector<std::string> columns);
  bool ReadMore(LineBlock& lines);
  bool NextLines(RecordBlock& block);
  bool NextRows(RecordBlock& block);

  std::string path_;
  const RecordInputs& inputs_;
  const RecordRequest& request_;
  InputPart part_;
  LineReader lines_;
  std::shared_ptr<const RecordLayout> layout_;
  LineBlock unread_;       // Taken from `lines_`, but in no block yet.
  uint64_t position_ = 0;  // Where `unread_` starts in the text of a table.
  bool owes_header_ = false;
  int lines_to_check_ = 0;  // Of plain text, for another format. Each is checked as it comes.
  std::string first_line_;  // If it is short enough to be a header.
  uint64_t records_ = 0;
};

// Throws a DataError if a file that is to be read as plain text has another format, by its name or
// by the first two of its `lines` that are not blank.
void RequirePlainText(const std::string& path, std::string_view lines);

}  // namespace latent::data
