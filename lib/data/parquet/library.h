// What we ask of Apache Arrow. Its libraries take 53 MB, so the code in arrow/ that calls them is a
// module, loaded with the first Parquet file. The module uses only our headers, and throws any
// std::exception.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "formats/bytes.h"
#include "lib/data/output_field.h"
#include "lib/data/parquet/rows.h"

namespace latent::data {

// A row group that has been encoded and compressed, and can take any place in a file.
class ParquetGroup {
 public:
  virtual ~ParquetGroup() = default;
};

// Joins row groups into one file.
class ParquetAssembler {
 public:
  virtual ~ParquetAssembler() = default;
  virtual void Add(const ParquetGroup& group, const formats::ByteSink& sink) = 0;
  virtual void Finish(const formats::ByteSink& sink) = 0;
};

// Writes the schema of an input with fields added, in that input's codecs. Threads may share one.
class ParquetEncoder {
 public:
  virtual ~ParquetEncoder() = default;
  virtual std::unique_ptr<ParquetGroup> Encode(const ParquetRows& rows) const = 0;
  // The result must not outlive this.
  virtual std::unique_ptr<ParquetAssembler> MakeAssembler() const = 0;

  std::vector<ParquetLeaf> leaves;
  size_t first_sibling = 0;  // The leaves from here up to `first_added` share a struct with those
  size_t first_added = 0;    // that are added, and that struct may be null in the input.
};

// Reads one leaf of one row group.
class ParquetCursor {
 public:
  virtual ~ParquetCursor() = default;
  // Adds some entries, which need not end with a row, or returns false at the end.
  virtual bool ReadMore(ParquetColumn& column) = 0;
};

// A file whose footer has been read. Threads may share one.
class ParquetDecoder {
 public:
  virtual ~ParquetDecoder() = default;
  virtual uint64_t Rows(size_t group) const = 0;
  virtual uint64_t UncompressedBytes(size_t group, std::span<const size_t> of_leaves) const = 0;
  virtual std::unique_ptr<ParquetCursor> Open(size_t group, size_t leaf) const = 0;
  virtual bool HasSchemaOf(const ParquetDecoder& other) const = 0;
  // The fields go at the end of the struct `parent`, which may be new, or else of the row.
  virtual std::unique_ptr<ParquetEncoder> MakeEncoder(std::span<const OutputField> added,
                                                      const std::string& parent) const = 0;

  std::vector<ParquetLeaf> leaves;
  size_t groups = 0;
};

struct ParquetBytes {
  uint64_t size;
  std::function<void(uint64_t offset, std::span<char> buffer)> read;  // From any thread.
};

struct ParquetLibrary {
  std::unique_ptr<ParquetDecoder> (*open)(ParquetBytes bytes);
};

// A fault of the installation, which --on-error skip must not take for one of the data.
struct NoParquetLibrary : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Throws NoParquetLibrary if this installation has no such module.
const ParquetLibrary& LoadParquetLibrary();

}  // namespace latent::data
