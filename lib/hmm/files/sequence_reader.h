// Cuts the sequences of text, FASTA, records, chunk files and folders into blocks of bounded size.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lib/data/error_counter.h"
#include "lib/data/observer.h"
#include "lib/hmm/files/sequence_files.h"
#include "lib/hmm/files/sequence_source.h"
#include "lib/hmm/files/text_opener.h"

namespace latent::hmm {

// docs/sequences.md says what a sequence is in each kind of input, and what it is called.
class SequenceReader {
 public:
  using Options = SequenceOptions;
  using Accept = Options::Accept;

  SequenceReader(const std::vector<std::string>& paths, SymbolCoder coder, Options options);
  SequenceReader(const SequenceReader&) = delete;
  SequenceReader& operator=(const SequenceReader&) = delete;

  // Fills `batch` from one file with at most `capacity` values, or returns false at the end of the
  // last. A batch in which a sequence ends is cut short rather than wait for more input.
  // All that precedes an error is returned first, and the next call throws.
  bool Next(SequenceBatch& batch, size_t capacity);

  // Whether Next might wait for another process.
  bool WouldWait();

  // A SequenceError that names the line in the whole file, even if a shard did not count to there.
  data::DataError ErrorAt(std::string_view file, const formats::SequenceName& name, uint64_t index,
                          std::string_view cause) const;

  // What was wrong with the first bad symbol. Any thread that has been given one may ask.
  const std::string& first_fault() const { return findings_.first_fault; }

  // After the last batch: throws if the model had none of the symbols, and concludes on the files
  // and records that were skipped without a bad symbol in their place.
  void Conclude(data::Observer& observer) const;

 private:
  void OpenNextFile();
  void Fill(SequenceBatch& batch, size_t capacity);
  SequenceSource::Stop ReadPiece(SequenceBatch& batch, size_t capacity);
  void AddPiece(SequenceBatch& batch, size_t size, bool ends);
  void SkipOrFail(const std::runtime_error& error, SequenceBatch& batch);

  SymbolCoder::Findings findings_;
  SymbolCoder coder_;
  Options options_;
  std::vector<SequenceFile> files_;
  size_t next_file_ = 0;
  double bytes_done_ = 0;
  std::optional<double> bytes_in_all_ = 0;
  std::optional<io::Input> input_;
  std::unique_ptr<SequenceSource> source_;  // Null between files.
  UncountedLines uncounted_;
  SymbolSink sink_;
  size_t filled_ = 0;  // The values of a batch are kept longer than this while it is filled.
  std::exception_ptr error_;
  data::ErrorCounter skipped_;
  bool has_known_symbols_ = false;

  // The current sequence.
  bool inside_sequence_ = false;
  formats::SequenceName name_;
  uint64_t position_ = 0;
};

}  // namespace latent::hmm
