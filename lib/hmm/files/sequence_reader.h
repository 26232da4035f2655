// Cuts the sequences of text, FASTA, chunk files and directories into blocks of bounded size.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/hmm/sequences/sequence.h"
#include "lib/data/error_counter.h"
#include "lib/data/input_list.h"
#include "lib/data/observer.h"
#include "lib/hmm/files/sequence_seek.h"
#include "lib/hmm/files/sequence_source.h"

namespace latent::hmm {

struct SequenceBatch : formats::SequenceBlock {
  std::string file;
  std::optional<double> fraction;  // Of all the inputs, read so far.
};

// docs/sequences.md says what a sequence is in each kind of input, and what it is called.
class SequenceReader {
 public:
  enum class Accept {
    kObservations,  // Text, FASTA, and chunk files that are not decoded.
    kChunkFiles,    // Observed or decoded.
  };

  // What one sequence is in a text file. By default a line, but a file inside a directory.
  enum class Per { kDefault, kLine, kFile };

  struct Options {
    Accept accept = Accept::kObservations;
    Per per = Per::kDefault;
    bool tokens = false;  // Text has a symbol a line, and an empty line between sequences.
    bool plain = false;   // Text is never FASTA, or refused as another format.
    // Whether a symbol that the alphabet lacks becomes the value alphabet.size(), or an error.
    bool unknown_is_missing = false;
    // With kSkip, any other bad symbol becomes the value alphabet.size() + 1.
    data::OnError on_error = data::OnError::kFail;
    // Whether names matter, and not only in messages. Getting them right takes more reading: the
    // only line of a regular file is "file", not "file:1", and a shard counts the lines before it.
    bool keeps_names = true;
    // If set, it gets each symbol as it is spelt, before its batch is returned; see SymbolSink.
    formats::ByteSink spellings;
    data::Shard shard;
  };

  SequenceReader(const std::vector<std::string>& paths, SymbolCoder coder, Options options);

  // Fills `batch` from one file with at most `capacity` values, or returns false at the end of the
  // last. A batch in which a sequence ends is cut short rather than wait for more input.
  // All that precedes an error is returned first, and the next call throws.
  bool Next(SequenceBatch& batch, size_t capacity);

  // Whether Next might wait for another process.
  bool WouldWait();

  bool is_shard() const { return !options_.shard.is_whole(); }

  // A SequenceError that names the line in the whole file, even if a shard did not count to there.
  data::DataError ErrorAt(std::string_view file, const formats::SequenceName& name, uint64_t index,
                          std::string_view cause) const;

  // With kSkip, what was wrong with the first bad symbol. Any thread that has been given a bad
  // symbol may ask.
  const std::string& first_fault() const { return first_fault_; }

  // Warns if there were symbols, but the model had none of them.
  void Report(data::Observer& observer) const;

 private:
  struct File {
    std::string path;
    std::optional<std::string> name_in_directory;
    data::Overlap overlap;
  };

  // The first sequences of a shard, if their lines are counted from its start.
  struct Uncounted {
    std::string stand_in;  // For the stem of their names.
    std::string stem;
    std::function<uint64_t()> lines_before;
  };

  static std::vector<File> ListFiles(const std::vector<std::string>& paths, data::Shard shard);
  static std::vector<data::InputPart> Parts(const std::vector<File>& files);
  std::unique_ptr<SequenceSource> OpenSource(const File& file, io::Input& input);
  std::unique_ptr<SequenceSource> OpenTextSource(const File& file, io::Input& input);
  SequenceText KindOf(const File& file, std::string_view head) const;
  formats::SequenceName NameAt(const File& file, const std::string& stem, uint64_t position);
  void NoteKnownSymbols(const SequenceBatch& batch);
  void Fill(SequenceBatch& batch, size_t capacity);
  SequenceSource::Stop ReadPiece(SequenceBatch& batch, size_t capacity);

  std::string first_fault_;
  SymbolCoder coder_;
  Options options_;
  std::vector<File> files_;
  size_t next_file_ = 0;
  data::InputList inputs_;
  std::unique_ptr<SequenceSource> source_;  // Null between files.
  Uncounted uncounted_;
  SymbolSink sink_;
  size_t filled_ = 0;  // The values of a batch are kept longer than this while it is filled.
  std::exception_ptr error_;
  bool has_symbols_ = false;
  bool has_known_symbols_ = false;

  // The current sequence.
  bool inside_sequence_ = false;
  formats::SequenceName name_;
  uint64_t position_ = 0;
};

// Writes all that is left, but does not Finish.
void CopySequences(SequenceReader& reader, formats::SequenceWriter& writer,
                   data::Observer& observer);

}  // namespace latent::hmm
