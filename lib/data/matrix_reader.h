// Streams a Matrix Market file as documents (rows) by terms (columns), parsing it in parallel.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "formats/matrix_market.h"
#include "lib/data/line_reader.h"
#include "lib/data/observer.h"
#include "lib/parallel/thread_pool.h"

namespace latent::data {

class MatrixReader {
 public:
  using Consumer = std::function<void(std::span<const formats::MatrixEntry>)>;

  // Reads only the header, so that its sizes can be checked before the long wait.
  // With `transpose`, the file's columns are the documents.
  explicit MatrixReader(const std::string& path, bool transpose = false);

  // Goes on from `first`, the block that has been taken from `lines`.
  MatrixReader(LineReader lines, LineBlock first, bool transpose);

  const formats::MatrixHeader& header() const { return header_; }
  const std::string& name() const { return name_; }
  bool transposed() const { return transpose_; }
  uint32_t documents() const { return transpose_ ? header_.columns : header_.rows; }
  uint32_t terms() const { return transpose_ ? header_.rows : header_.columns; }

  // A DataError if there are more terms than a model can have.
  void RequireTermsWithinLimit() const;

  // Hands over the entries that are not zero, in the file's order, one block at a time. A position
  // may be repeated. Call it once.
  void Read(parallel::ThreadPool& pool, Observer& observer, const Consumer& consume);

 private:
  void ReadHeader();

  std::string name_;
  bool transpose_;
  LineReader lines_;
  LineBlock after_header_;  // The rest of the block in which the header ended.
  formats::MatrixHeader header_;
};

}  // namespace latent::data
