// One file of records: finds its format, and cuts a shard's part of it into blocks.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "lib/data/line_reader.h"
#include "lib/data/record.h"

namespace latent::data {

class RecordFile {
 public:
  virtual ~RecordFile() = default;

  // Fills in all but the block's `files`, counting `records_before` within this file.
  virtual bool Next(RecordBlock& block) = 0;

  // The lines or rows up to the end of the last block. In a shard, only if ids are needed.
  uint64_t records() const { return records_; }

 protected:
  uint64_t records_ = 0;
};

// `opened` may be a reader of the whole file that has only been peeked at. `inputs` and `request`
// outlive the result.
std::unique_ptr<RecordFile> OpenRecordFile(const std::string& path, io::Context& context,
                                           const Overlap& overlap, const RecordInputs& inputs,
                                           const RecordRequest& request,
                                           std::optional<LineReader> opened = std::nullopt);

// Opens a file that is to be read without fields. For Parquet, that is a DataError.
io::Input OpenWithoutFields(const std::string& path, io::Context& context);

}  // namespace latent::data
