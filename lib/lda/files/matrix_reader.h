// Streams a Matrix Market file as documents (rows) by terms (columns), parsing it in parallel.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "formats/lda/matrix_entries.h"
#include "lib/data/context.h"
#include "lib/data/line_reader.h"
#include "lib/data/record.h"
#include "lib/lda/files/matrix_seek.h"

namespace latent::lda {

// A shard that was sought holds an entry of another's document, so all of them have to scan.
class StrayEntry : public data::DataError {
 public:
  using data::DataError::DataError;
};

// Whether the input is a matrix and not text, by its name or its first whole lines. It waits for a
// second line only after a lone number, with which UCI's format opens.
bool IsMatrix(const std::string& path, data::LineReader& lines);

// A DataError if lines that are being read as documents belong to a matrix.
void RequireProse(const data::RecordBlock& block, const data::RecordInputs& inputs);

class MatrixReader {
 public:
  // Threads `prepare` the blocks at once, and each is then consumed in its turn. A block's `slot`
  // is below parallel::PipelineDepth.
  struct Consumer {
    using Stage = std::function<void(size_t slot, std::span<const formats::MatrixEntry>)>;
    Stage prepare = [](size_t /*slot*/, auto /*entries*/) {};
    Stage consume = [](size_t /*slot*/, auto /*entries*/) {};
  };

  // Reads only the header, so that its sizes can be checked before the long wait.
  // With `transpose`, the file's columns are the documents. `peeked` may be a reader of `path` that
  // has only been peeked at.
  MatrixReader(const std::string& path, data::Context& context, bool transpose = false,
               std::optional<data::LineReader> peeked = std::nullopt);

  data::Context& context() const { return *context_; }
  const formats::MatrixHeader& header() const { return layout_.header; }
  const std::string& name() const { return name_; }
  bool transposed() const { return layout_.transpose; }
  uint32_t documents() const { return layout_.documents(); }
  uint32_t terms() const { return transposed() ? header().rows : header().columns; }

  enum class Access { kSeekIfInOrder, kScan };
  // Before Read: keeps it to a run of whole documents, which may be empty. A plain file in order of
  // documents is sought, and cut by bytes. Any other is read through, and cut by documents.
  void KeepShard(data::Shard shard, Access access = Access::kSeekIfInOrder);
  data::Interval kept_documents() const { return kept_; }

  // The entries that Read met for the kept documents. A shard that is sought cannot tell that the
  // file lacks entries, but the sum over all shards must be header().entries.
  uint64_t entries_seen() const { return entries_seen_; }
  // Makes that check from one shard, and goes through the whole file if it has to.
  void RequireAllEntries() const;

  // A DataError if there are more terms than a model can have, or than so short a file may declare.
  // The `known` terms of a dictionary or a model count as so many more bytes.
  void RequireTermsWithinLimit(uint64_t known) const;

  // Hands over the entries that are not zero, in the file's order, one block at a time. A position
  // may be repeated. Call it once.
  void Read(const Consumer& consumer);

 private:
  size_t KeepOwn(std::vector<formats::MatrixEntry>& entries,
                 const formats::MatrixAssembler& assembler) const;

  data::Context* context_;
  std::string name_;
  MatrixLayout layout_;
  data::LineReader lines_;
  data::LineBlock after_header_;  // The rest of the block in which the header ended.
  uint64_t bytes_seen_ = 0;       // Enough for formats::RequireBacked, if the file has so many.
  data::Interval kept_;
  bool sought_ = false;
  uint64_t entries_seen_ = 0;
};

}  // namespace latent::lda
