#include "lib/data/parquet/parquet_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "lib/data/parquet/fields.h"
#include "lib/data/parquet/library.h"
#include "lib/io/spool.h"

namespace latent::data {
namespace {

// A row group up to this size is decoded by the worker that gets it. A larger one is decoded in
// order, and handed out in slices, so that neither memory nor a worker's share grows with it.
constexpr uint64_t kMaxWholeGroup = 16 << 20;
constexpr uint64_t kSliceBytes = 4 << 20;
constexpr uint64_t kMaxRows = 16 << 10;

ParquetBytes BytesOf(io::Input& input) {
  if (const io::Descriptor* plain = input.plain_file()) {
    const auto file =
        std::make_shared<io::Descriptor>(fcntl(plain->fd(), F_DUPFD_CLOEXEC, 0), plain->name());
    return {*input.stored_size(),
            [file, status = file->Status()](uint64_t offset, std::span<char> buffer) {
              file->ReadAt(offset, buffer);
              if (!io::IsUnchanged(status, file->Status())) throw io::ChangedFile(file->name());
            }};
  }
  const auto spool = std::make_shared<io::Spool>(kMaxWholeGroup, input.context().temp_dir);
  std::vector<char> piece(256 << 10);
  while (const size_t count = input.ReadSome(piece)) spool->Append({piece.data(), count});
  return {spool->size(),
          [spool](uint64_t offset, std::span<char> buffer) { spool->ReadAt(offset, buffer); }};
}

// Gives the library's complaints the name of the file.
template <class Call>
auto InParquet(const std::string& file, const Call& call) {
  try {
    return call();
  } catch (const io::IoError&) {
    throw;
  } catch (const io::ChangedFile&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw DataError(file, "damaged or truncated Parquet: " + formats::Printable(error.what()));
  }
}

class GroupReader {
 public:
  GroupReader(const ParquetDecoder& decoder, size_t group, std::span<const size_t> leaves)
      : rows_left_(decoder.Rows(group)), ahead_(decoder.leaves) {
    for (const size_t leaf : leaves) cursors_.emplace_back(leaf, decoder.Open(group, leaf));
  }

  uint64_t rows_left() const { return rows_left_; }

  void Read(uint64_t count, ParquetRows& rows) {
    rows.count += count;
    rows_left_ -= count;
    for (const auto& [leaf, cursor] : cursors_) {
      ParquetColumn& column = rows.columns[leaf];
      ParquetColumn& ahead = ahead_.columns[leaf];
      column.AddRows(ahead, 0, ahead.rows());
      ahead.Truncate(0);
      // A row is known to be whole once the next has begun.
      while (column.rows() <= rows.count && cursor->ReadMore(column)) {
      }
      if (column.rows() < rows.count || (rows_left_ == 0 && column.rows() > rows.count))
        throw std::runtime_error("a column does not have as many rows as its row group");
      ahead.AddRows(column, rows.count, column.rows());
      column.Truncate(rows.count);
    }
  }

 private:
  uint64_t rows_left_;
  std::vector<std::pair<size_t, std::unique_ptr<ParquetCursor>>> cursors_;
  ParquetRows ahead_;  // Read, but in no block yet.
};

class ParquetFile final : public RecordFile {
 public:
  ParquetFile(io::Input& input, const Overlap& overlap, const RecordInputs& inputs,
              const RecordRequest& request)
      : name_(input.name()),
        block_bytes_(request.block_bytes),
        block_rows_(std::min(request.block_lines, kMaxRows)),
        is_first_block_due_(!overlap.bytes.empty()) {
    const ParquetLibrary& library = LoadParquetLibrary();
    const ParquetBytes bytes = BytesOf(input);
    InParquet(name_, [&] {
      decoder_ = library.open(bytes);
      for (size_t group = 0; group < decoder_->groups; ++group) all_rows_ += decoder_->Rows(group);
    });
    layout_ = std::make_shared<RecordLayout>(
        RecordLayout{.kind = RecordLayout::Kind::kParquet, .parquet = decoder_});
    part_ = overlap.Of(all_rows_);
    ChooseLeaves(RequiredFields(inputs, request), request);
  }

  bool Next(RecordBlock& block) override {
    block.layout = layout_;
    block.lines = {.file = name_};
    InParquet(name_, [&] {
      while (records_ < part_.begin) records_ += decoder_->Rows(next_group_++);
      block.records_before = block.lines.lines_read_before = records_;
      if (!large_group_) TakeWholeGroups(block);
      if (large_group_) TakeSlice(block);
    });
    block.lines.lines = records_ - block.records_before;
    if (!part_.empty())
      block.lines.fraction =
          std::min(1.0, 1.0 * (records_ - part_.begin) / (part_.end - part_.begin));
    // A file without rows still gives one block, for the sake of its schema.
    return std::exchange(is_first_block_due_, false) || block.lines.lines > 0;
  }

 private:
  void ChooseLeaves(const std::vector<std::string>& required, const RecordRequest& request) {
    const std::vector<ParquetLeaf>& leaves = decoder_->leaves;
    for (const std::string& name : required) {
      const std::optional<size_t> leaf = FindLeaf(leaves, name);
      if (!leaf) {
        std::vector<std::string> names;
        names.reserve(leaves.size());
        for (const ParquetLeaf& each : leaves) names.push_back(formats::Quote(each.name));
        names.erase(std::unique(names.begin(), names.end()), names.end());
        throw DataError(name_, fmt::format("has no column {}, only {:.400}", formats::Quote(name),
                                           fmt::to_string(fmt::join(names, ", "))));
      }
      if (std::ranges::count(leaves_, *leaf) == 0) leaves_.push_back(*leaf);
    }
    for (const auto& [name, remedy] : request.added_fields) {
      if (FindLeaf(leaves, name))
        throw DataError(name_, "already has a column " + formats::Quote(name), remedy);
    }
    if (std::ranges::count(leaves, request.parent_field, &ParquetLeaf::name) > 0 &&
        !request.parent_field.empty()) {
      throw DataError(name_, fmt::format("the column {} is not a struct",
                                         formats::Quote(request.parent_field)));
    }
    if (!request.passes_records_on) return;
    leaves_.resize(leaves.size());
    std::iota(leaves_.begin(), leaves_.end(), 0);
  }

  // Takes as many small groups as fill a block, or else opens the large one that comes next.
  void TakeWholeGroups(RecordBlock& block) {
    const size_t first = next_group_;
    for (uint64_t bytes = 0; records_ < part_.end && bytes < block_bytes_; ++next_group_) {
      const uint64_t rows = decoder_->Rows(next_group_);
      if (rows == 0) continue;
      const uint64_t size = decoder_->UncompressedBytes(next_group_, leaves_);
      const uint64_t taken = records_ - block.records_before;
      if (size > kMaxWholeGroup || taken + rows > block_rows_) {
        if (taken > 0) break;
        slice_rows_ = static_cast<uint64_t>(
            std::clamp<double>(1.0 * rows * kSliceBytes / (size + 1.0), 1, block_rows_));
        large_group_.emplace(*decoder_, next_group_++, leaves_);
        return;
      }
      records_ += rows;
      bytes += size;
    }
    block.decode = [name = name_, decoder = decoder_, leaves = leaves_, first, end = next_group_] {
      const auto rows = std::make_shared<ParquetRows>(decoder->leaves);
      InParquet(name, [&] {
        for (size_t group = first; group < end; ++group) {
          if (const uint64_t count = decoder->Rows(group))
            GroupReader(*decoder, group, leaves).Read(count, *rows);
        }
      });
      return rows;
    };
  }

  void TakeSlice(RecordBlock& block) {
    auto rows = std::make_shared<ParquetRows>(decoder_->leaves);
    large_group_->Read(std::min(slice_rows_, large_group_->rows_left()), *rows);
    if (large_group_->rows_left() == 0) large_group_.reset();
    records_ += rows->count;
    block.decode = [rows = std::move(rows)]() mutable { return rows; };
  }

  std::string name_;
  uint64_t block_bytes_;
  uint64_t block_rows_;
  bool is_first_block_due_;
  std::shared_ptr<const ParquetDecoder> decoder_;
  std::shared_ptr<const RecordLayout> layout_;
  std::vector<size_t> leaves_;  // Those that are read.
  uint64_t all_rows_ = 0;
  Interval part_;
  size_t next_group_ = 0;
  std::optional<GroupReader> large_group_;
  uint64_t slice_rows_ = 0;
};

}  // namespace

std::unique_ptr<RecordFile> OpenParquetFile(io::Input input, const Overlap& overlap,
                                            const RecordInputs& inputs,
                                            const RecordRequest& request) {
  return std::make_unique<ParquetFile>(input, overlap, inputs, request);
}

}  // namespace latent::data
