#include "lib/data/parquet/rows.h"

#include <algorithm>

namespace latent::data {

void ParquetColumn::AddRows(const ParquetColumn& from, size_t first, size_t end) {
  const Place begin = from.Start(first);
  const Place last = from.Start(end);
  for (size_t entry = begin.entry; entry < last.entry; ++entry)
    AddEntry(from.definitions_[entry], from.repetitions_[entry]);
  if (width_ > 0) {
    AddBytes(from.bytes().substr(begin.value * width_, (last.value - begin.value) * width_));
  } else {
    for (size_t value = begin.value; value < last.value; ++value) AddBytes(from.Value(value));
  }
}

void ParquetColumn::Truncate(size_t count) {
  const Place end = Start(count);
  bytes_.resize(Offset(end.value));
  if (width_ == 0) ends_.resize(end.value);
  values_ = end.value;
  definitions_.resize(end.entry);
  repetitions_.resize(end.entry);
  starts_.resize(std::min(count, rows()));
}

size_t ParquetRows::Bytes() const {
  size_t bytes = 0;
  for (const ParquetColumn& column : columns)
    bytes += column.bytes().size() + 2 * column.definitions().size_bytes();
  return bytes;
}

void ParquetRows::Add(const ParquetRows& more) {
  if (count == 0) {
    *this = more;
    return;
  }
  for (size_t leaf = 0; leaf < columns.size(); ++leaf)
    columns[leaf].AddRows(more.columns[leaf], 0, more.count);
  count += more.count;
}

void ParquetRows::Clear() {
  count = 0;
  columns.clear();
}

}  // namespace latent::data
