// Reads Parquet with libparquet. The module's one export is here.
#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#include "lib/data/parquet/arrow/encoder.h"
#include "lib/data/parquet/arrow/schema.h"
#include "lib/data/parquet/library.h"

namespace latent::data {
namespace {

// libparquet reads only by ReadAt, which Arrow turns into a Seek and a Read under a lock.
class File final : public arrow::io::RandomAccessFile {
 public:
  explicit File(ParquetBytes bytes) : bytes_(std::move(bytes)) {}

  arrow::Status Close() override { return {}; }
  bool closed() const override { return false; }
  arrow::Result<int64_t> GetSize() override { return bytes_.size; }
  arrow::Result<int64_t> Tell() const override { return position_; }

  arrow::Status Seek(int64_t position) override {
    position_ = std::clamp<int64_t>(position, 0, bytes_.size);
    return {};
  }

  arrow::Result<int64_t> Read(int64_t count, void* out) override {
    count = std::clamp<int64_t>(count, 0, bytes_.size - position_);
    bytes_.read(position_, {static_cast<char*>(out), static_cast<size_t>(count)});
    position_ += count;
    return count;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t count) override {
    std::string read(std::clamp<int64_t>(count, 0, bytes_.size - position_), '\0');
    ARROW_RETURN_NOT_OK(Read(std::ssize(read), read.data()));
    return arrow::Buffer::FromString(std::move(read));
  }

 private:
  ParquetBytes bytes_;
  int64_t position_ = 0;
};

template <class Physical>
class Cursor final : public ParquetCursor {
 public:
  explicit Cursor(std::shared_ptr<parquet::ColumnReader> reader) : reader_(std::move(reader)) {}

  bool ReadMore(ParquetColumn& column) override {
    int64_t values = 0;
    const int64_t entries = static_cast<parquet::TypedColumnReader<Physical>&>(*reader_).ReadBatch(
        kBatch, definitions_.data(), repetitions_.data(), values_.data(), &values);
    const size_t values_before = column.values();
    for (int64_t i = 0; i < entries; ++i) column.AddEntry(definitions_[i], repetitions_[i]);
    if (std::cmp_not_equal(column.values() - values_before, values))
      throw parquet::ParquetException("a page has fewer values than its levels say");

    const std::span<const Value> read(values_.data(), values);
    if constexpr (std::is_same_v<Value, parquet::ByteArray>) {
      for (const Value& value : read) column.AddBytes(std::string_view(value));
    } else if constexpr (std::is_same_v<Value, parquet::FixedLenByteArray>) {
      const size_t width = reader_->descr()->type_length();
      for (const Value& value : read)
        column.AddBytes({reinterpret_cast<const char*>(value.ptr), width});
    } else {
      column.AddBytes(formats::AsBytes(read));
    }
    return entries > 0;
  }

 private:
  using Value = Physical::c_type;
  static constexpr int64_t kBatch = 256;

  std::shared_ptr<parquet::ColumnReader> reader_;
  // The library leaves alone the levels that a column does not have.
  std::array<int16_t, kBatch> definitions_{};
  std::array<int16_t, kBatch> repetitions_{};
  std::array<Value, kBatch> values_{};
};

class Decoder final : public ParquetDecoder {
 public:
  explicit Decoder(ParquetBytes bytes) {
    parquet::ReaderProperties properties(arrow::system_memory_pool());
    properties.enable_buffered_stream();  // A page at a time, and not a whole column.
    properties.set_page_checksum_verification(true);
    file_ = parquet::ParquetFileReader::Open(std::make_shared<File>(std::move(bytes)), properties);
    footer_ = file_->metadata();
    leaves = LeavesOf(*footer_->schema());
    groups = footer_->num_row_groups();
  }

  uint64_t Rows(size_t group) const override {
    const int64_t rows = footer_->RowGroup(group)->num_rows();
    if (rows < 0) throw parquet::ParquetException("a row group has a negative number of rows");
    return rows;
  }

  uint64_t UncompressedBytes(size_t group, std::span<const size_t> of_leaves) const override {
    const std::unique_ptr<parquet::RowGroupMetaData> chunks = footer_->RowGroup(group);
    uint64_t bytes = 0;
    for (const size_t leaf : of_leaves)
      bytes += chunks->ColumnChunk(leaf)->total_uncompressed_size();
    return bytes;
  }

  std::unique_ptr<ParquetCursor> Open(size_t group, size_t leaf) const override {
    const std::shared_ptr<parquet::ColumnReader> reader = file_->RowGroup(group)->Column(leaf);
    return WithPhysicalType(reader->type(), [&](auto tag) -> std::unique_ptr<ParquetCursor> {
      return std::make_unique<Cursor<decltype(tag)>>(reader);
    });
  }

  bool HasSchemaOf(const ParquetDecoder& other) const override {
    return footer_->schema()->Equals(*static_cast<const Decoder&>(other).footer_->schema());
  }

  std::unique_ptr<ParquetEncoder> MakeEncoder(std::span<const OutputField> added,
                                              const std::string& parent) const override {
    return MakeArrowEncoder(*footer_, added, parent);
  }

 private:
  std::unique_ptr<parquet::ParquetFileReader> file_;
  std::shared_ptr<parquet::FileMetaData> footer_;
};

std::unique_ptr<ParquetDecoder> OpenDecoder(ParquetBytes bytes) {
  return std::make_unique<Decoder>(std::move(bytes));
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const ParquetLibrary latent_parquet_library{OpenDecoder};

}  // namespace latent::data
