// The lines of a Matrix Market file that follow its header.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/lda/matrix_header.h"

namespace latent::formats {

struct MatrixEntry {
  uint32_t row;  // From 0, although the file counts from 1.
  uint32_t column;
  float weight;

  bool operator==(const MatrixEntry&) const = default;
};

// Replaces `entries` with those that any run of whole lines after the header lists, so that blocks
// can be parsed in parallel. They then go through a MatrixAssembler.
void ParseMatrixEntries(std::string_view text, const MatrixHeader& header,
                        std::vector<MatrixEntry>& entries);

// The part of reading that needs the blocks in order.
class MatrixAssembler {
 public:
  explicit MatrixAssembler(const MatrixHeader& header) : header_(header) {}

  // Throws once there are too many entries.
  void Count(size_t entries);

  // After Count: gives the next entries of an array their rows and columns.
  void Position(std::span<MatrixEntry> entries);

  // Drops zeros, and mirrors a symmetric matrix's triangle.
  void Complete(std::vector<MatrixEntry>& entries) const;

  // Throws if entries are missing.
  void Finish() const;

 private:
  MatrixHeader header_;
  uint64_t listed_ = 0;
  uint32_t next_row_ = 0;
  uint32_t next_column_ = 0;
};

// The weight gets seven digits.
void AppendEntry(const MatrixEntry& entry, std::string& text);

// A dense matrix's values go column by column, and get eight digits.
void AppendArrayValues(std::span<const double> values, std::string& text);

}  // namespace latent::formats
