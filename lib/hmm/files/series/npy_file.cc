// A series in NumPy's format, with a row for each frame.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/limits.h"
#include "formats/npy.h"
#include "lib/hmm/files/series/series_file.h"
#include "lib/io/mapped_file.h"

namespace latent::hmm {
namespace {

class NpyFile final : public SeriesFile {
 public:
  NpyFile(const SeriesOpening& opening, io::Input input)
      : type_(opening.request.type),
        input_(std::move(input)),
        header_bytes_(
            formats::NpyLayout::HeaderBytes(input_.Peek(formats::NpyLayout::kOpeningBytes))),
        layout_(input_.Peek(header_bytes_)) {
    formats::RequireWithinLimit(layout_.columns, "columns, in a row for each step,",
                                formats::kMaxColumns);
    opening.Pick(formats::Alphabet::Numbers(layout_.columns), columns);
    if (!layout_.by_column) {
      input_.Discard(header_bytes_);
      return;
    }
    formats::ByteReader values(mapped_.emplace(input_).bytes().substr(header_bytes_));
    values.Take(layout_.rows, layout_.columns * layout_.value_size, "the values");
    if (values.remaining() > 0) throw formats::FormatError("stray bytes follow the array");
  }

  bool Next(SeriesBlock& block, size_t rows) override {
    return data::InFile(input_.name(), [&] {
      rows = std::min<uint64_t>(rows, layout_.rows - done_);
      if (rows == 0 && !mapped_ && !input_.Peek(1).empty())
        throw formats::FormatError("stray bytes follow the array");
      block.words.resize(rows * layout_.columns * kWordsPerValue);
      const std::span doubles(reinterpret_cast<char*>(block.words.data()),
                              block.words.size() * sizeof(Word));
      mapped_ ? Gather(*mapped_, rows, doubles) : Read(doubles);
      const std::string_view bytes(doubles.data(), doubles.size());
      if (const auto fault = formats::FindValueFault(type_, bytes, layout_.columns)) {
        throw formats::FormatError(
            fmt::format("at [{}, {}]: {}", done_ + fault->row, fault->column, fault->cause));
      }
      block.runs.assign(1, {"", rows});
      block.fraction = (done_ += rows) / std::max<double>(layout_.rows, 1);
      return rows > 0;
    });
  }

 private:
  void Read(std::span<char> doubles) {
    const bool is_native = layout_.type == "<f8";
    stored_.resize(is_native ? 0 : doubles.size() / sizeof(double) * layout_.value_size);
    const std::span<char> buffer = is_native ? doubles : stored_;
    if (input_.ReadFull(buffer) < buffer.size())
      throw formats::FormatError("truncated: the file ends inside the values");
    if (!is_native) layout_.Convert(stored_, doubles.data());
  }

  void Gather(const io::MappedFile& file, size_t rows, std::span<char> doubles) const {
    for (size_t column = 0; column < layout_.columns && rows > 0; ++column) {
      const size_t start = header_bytes_ + (column * layout_.rows + done_) * layout_.value_size;
      layout_.Convert(file.bytes().substr(start, rows * layout_.value_size),
                      &doubles[column * sizeof(double)], layout_.columns);
    }
  }

  formats::Density::Type type_;
  io::Input input_;
  size_t header_bytes_;
  formats::NpyLayout layout_;
  std::optional<io::MappedFile> mapped_;  // If the array is stored by columns.
  uint64_t done_ = 0;
  std::string stored_;
};

}  // namespace

std::unique_ptr<SeriesFile> OpenNpy(const SeriesOpening& opening, io::Input input) {
  return data::InFile(io::DisplayName(opening.path),
                      [&] { return std::make_unique<NpyFile>(opening, std::move(input)); });
}

}  // namespace latent::hmm
