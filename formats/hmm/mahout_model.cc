#include "formats/hmm/mahout_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "formats/bytes.h"
#include "formats/format_error.h"
#include "formats/limits.h"

namespace latent::formats {
namespace {

// Flags. The last two bits mean one thing for a vector and another for a matrix.
constexpr uint32_t kDense = 1;
constexpr uint32_t kSequential = 2;
constexpr uint32_t kNamed = 4;
constexpr uint32_t kFloats = 8;
constexpr uint32_t kLabelled = 4;
constexpr uint32_t kEveryRow = 8;
constexpr uint32_t kAllFlags = 15;

enum class Layout {
  kOld,  // Mahout 0.6 to 0.9: each row has its own flags and size.
  kNew,  // From 0.10: the rows share their flags.
};

class ModelParser {
 public:
  ModelParser(std::string_view bytes, Layout layout) : reader_(bytes), layout_(layout) {}

  // Call this in place of Parse. Both layouts open with the shape of the emission matrix.
  std::pair<uint64_t, uint64_t> EmissionShape() {
    TakeFlags(4);
    return {TakeBigEndian(4), TakeBigEndian(4)};
  }

  HmmParameters Parse() {
    HmmParameters model;
    model.emission = TakeMatrix(kMaxStates);
    what_ = "its transition matrix";
    model.transition = TakeMatrix(model.emission.size());
    what_ = "its start vector";
    const uint32_t flags = TakeFlags(1);
    model.start = TakeBody(flags, TakeVarint());
    if (reader_.remaining() > 0) throw FormatError("damaged: bytes follow the start vector");
    return model;
  }

  // How many rows made sense, which tells the better of two failures.
  size_t rows_taken() const { return rows_taken_; }

 private:
  std::vector<Distribution> TakeMatrix(size_t max_rows) {
    const uint32_t flags = TakeFlags(4);
    const uint64_t rows = TakeBigEndian(4);
    const uint64_t columns = TakeBigEndian(4);
    ByteReader(reader_).Take(rows, 1, what_);  // Every row takes a byte at least.
    Require(rows > 0 && rows <= max_rows && columns > 0, "has an impossible size");

    std::vector<Distribution> matrix;
    if (layout_ == Layout::kOld) {
      while (matrix.size() < rows) matrix.push_back(TakeWholeRow(columns));
    } else if (const uint32_t row_flags = TakeFlags(1); (flags & (kDense | kEveryRow)) != 0) {
      while (matrix.size() < rows) matrix.push_back(TakeBody(row_flags, columns));
    } else {
      matrix.resize(rows, Distribution::Sparse(columns, {}));
      for (uint64_t left = TakeBigEndian(4); left > 0; --left) {
        const uint64_t row = TakeBigEndian(4);
        Require(row < rows && matrix[row].entries().empty(), "has a wrong row number");
        matrix[row] = TakeBody(row_flags, columns);
      }
    }
    if ((flags & kLabelled) != 0) {
      SkipLabels();
      SkipLabels();
    }
    return matrix;
  }

  Distribution TakeWholeRow(uint64_t size) {
    const uint32_t flags = TakeFlags(1);
    Require(TakeVarint() == size, "has a row of the wrong size");
    ++rows_taken_;
    return TakeBody(flags, size);
  }

  Distribution TakeBody(uint32_t flags, uint64_t size) {
    const bool is_dense = (flags & kDense) != 0;
    const uint64_t count = is_dense ? size : TakeVarint();
    std::vector<Distribution::Entry> entries;
    entries.reserve(std::min(count, reader_.remaining() / sizeof(float)));
    for (uint64_t index = 0; entries.size() < count;) {
      const uint64_t base = (flags & kSequential) != 0 ? index : 0;
      index = is_dense ? entries.size() : base + TakeVarint();
      Require(index < size, "has an index out of range");
      entries.push_back({static_cast<uint32_t>(index), TakeValue(flags)});
    }
    if ((flags & kNamed) != 0) SkipString();
    Distribution row = Distribution::Sparse(size, std::move(entries));
    const auto twin = std::ranges::adjacent_find(row.entries(), {}, &Distribution::Entry::index);
    Require(twin == row.entries().end(), "has an index twice");
    return row;
  }

  double TakeValue(uint32_t flags) {
    if ((flags & kFloats) == 0) return std::bit_cast<double>(TakeBigEndian(8));
    return std::bit_cast<float>(static_cast<uint32_t>(TakeBigEndian(4)));
  }

  void SkipLabels() {
    for (uint64_t left = TakeBigEndian(4); left > 0; --left) {
      SkipString();
      TakeBigEndian(4);
    }
  }

  void SkipString() { reader_.Take(TakeBigEndian(2), 1, what_); }

  uint32_t TakeFlags(size_t size) {
    const uint64_t flags = TakeBigEndian(size);
    Require(flags <= kAllFlags, "has unknown flags");
    return flags;
  }

  uint64_t TakeBigEndian(size_t size) {
    uint64_t value = 0;
    for (const char byte : reader_.Take(size, 1, what_)) value = value << 8 | (byte & 0xFF);
    return value;
  }

  uint64_t TakeVarint() {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      const uint64_t byte = TakeBigEndian(1);
      value |= (byte & 0x7F) << shift;
      Require(shift < 32 && value <= INT32_MAX, "has a number out of range");
      if (byte < 0x80) return value;
    }
  }

  void Require(bool condition, std::string_view fault) const {
    if (!condition) throw FormatError(fmt::format("damaged: {} {}", what_, fault));
  }

  ByteReader reader_;
  Layout layout_;
  std::string_view what_ = "its emission matrix";
  size_t rows_taken_ = 0;
};

// Whole rows repeat the matrix's width, so one that made sense is good evidence of the old layout.
HmmParameters ParseEitherLayout(std::string_view bytes) {
  ModelParser old_layout(bytes, Layout::kOld);
  try {
    return old_layout.Parse();
  } catch (const FormatError& old_error) {
    try {
      return ModelParser(bytes, Layout::kNew).Parse();
    } catch (const FormatError& new_error) {
      throw FormatError(fmt::format("{} (read as a Mahout model)", old_layout.rows_taken() > 0
                                                                       ? old_error.what()
                                                                       : new_error.what()));
    }
  }
}

}  // namespace

bool LooksLikeMahoutModel(std::string_view head) {
  return !head.empty() && head.substr(0, 3).find_first_not_of('\0') == std::string_view::npos;
}

HmmParameters ParseMahoutModel(std::string_view bytes) {
  const auto [states, symbols] = ModelParser(bytes, Layout::kNew).EmissionShape();
  RequireWithinLimit(states, "states", kMaxStates);
  RequireWithinLimit(symbols, "symbols", kMaxSymbols);
  RequireBacked(symbols, "symbols", bytes.size());

  HmmParameters model = ParseEitherLayout(bytes);
  model.states = Alphabet::Numbers(states);
  model.symbols = Alphabet::Numbers(symbols);
  CheckAndNormalise(model);
  return model;
}

}  // namespace latent::formats
