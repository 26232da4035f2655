// Cuts the sequences of text, FASTA, records, chunk files and folders into blocks of bounded size.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lib/data/context.h"
#include "lib/data/error_counter.h"
#include "lib/hmm/batch_source.h"
#include "lib/hmm/files/sequence_source.h"

namespace latent::hmm {

// docs/sequences.md says what a sequence is in each kind of input, and what it is called.
class SequenceReader final : public BatchSource {
 public:
  SequenceReader(const std::vector<std::string>& paths, SymbolCoder coder, SequenceOptions options,
                 data::Context& context);
  SequenceReader(const SequenceReader&) = delete;
  SequenceReader& operator=(const SequenceReader&) = delete;

  // A batch comes from one file. One in which a sequence ends is cut short rather than wait for
  // more input. All that precedes an error is returned first, and the next call throws.
  bool Next(SequenceBatch& batch, size_t capacity) override;
  bool NextUnparsed(SequenceBatch& batch, size_t capacity) override;
  void Fail(const SymbolPlace& place, const formats::JobError& fault) const override;
  bool WouldWait() override;
  void Reject(const SymbolPlace& place, bool is_bad_symbol) override;
  bool skips() const override { return options_.errors.skips(); }

  // Whether the last batch opened with a sequence from FASTA, now or when it was packed.
  bool is_fasta() const { return is_fasta_; }

  // After the last batch: concludes on what was skipped, and throws if the model had none of the
  // symbols.
  void Conclude() override;

 private:
  data::DataError ErrorAt(SymbolPlace place, const formats::JobError& fault) const;
  void OpenNextFile();
  void Fill(SequenceBatch& batch, size_t capacity);
  bool SplitOff(SequenceBatch& batch, size_t capacity);
  SequenceSource::Stop ReadPiece(SequenceBatch& batch, size_t capacity);
  void AddPiece(SequenceBatch& batch, size_t size, bool ends);
  void SkipOrFail(const std::runtime_error& error, SequenceBatch& batch);

  data::Context& context_;
  SymbolCoder coder_;
  const SequenceOptions& options_ = coder_.options();
  data::InputList list_;  // Only the files of which the shard has a part.
  size_t next_file_ = 0;
  double bytes_done_ = 0;
  std::optional<io::Input> input_;
  std::unique_ptr<SequenceSource> source_;  // Null between files.
  UncountedLines uncounted_;
  SymbolSink sink_;
  size_t filled_ = 0;  // The values of a batch are kept longer than this while it is filled.
  std::exception_ptr error_;
  data::ErrorCounter skipped_;  // By Reject if the coder marks bad symbols, and otherwise by Next.
  uint64_t sequences_ = 0;
  bool splits_ = false;
  bool is_fasta_ = false;
  bool has_known_symbols_ = false;

  // The current sequence.
  bool inside_sequence_ = false;
  formats::SequenceName name_;
  uint64_t position_ = 0;
};

}  // namespace latent::hmm
