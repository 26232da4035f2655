// Reads sequences from a chunk file, translating its words into the caller's values.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "formats/format_error.h"
#include "formats/hmm/sequences/chunk_file.h"
#include "lib/hmm/files/sequence_source.h"

namespace latent::hmm {
namespace {

using formats::Alphabet;

formats::ChunkFileReader ChunkReaderOf(io::Input& input) {
  return formats::ChunkFileReader(
      [&input](std::span<char> bytes) { return input.ReadFull(bytes); });
}

using Entry = formats::ChunkIndex::Entry;

std::optional<formats::ChunkIndex> ReadIndex(io::Input input) {
  formats::ChunkFileReader reader = ChunkReaderOf(input);
  const std::optional<uint64_t> size = input.seekable_size();
  if (!size) return std::nullopt;
  uint64_t offset = 0;
  input.plain_file()->ReadAt(*size - sizeof(offset),
                             {reinterpret_cast<char*>(&offset), sizeof(offset)});
  if (offset >= *size) return std::nullopt;
  input.Seek(offset);
  try {
    return reader.ReadIndex(*size - offset);
  } catch (const formats::FormatError&) {
    return std::nullopt;  // If the file is damaged, reading it through will say how.
  }
}

// The last entry that passes, or null. The entries that pass come first.
template <class Passes>
const Entry* LastEntry(const std::optional<formats::ChunkIndex>& index, const Passes& passes) {
  if (!index) return nullptr;
  const auto end = std::partition_point(index->entries.begin(), index->entries.end(), passes);
  return end == index->entries.begin() ? nullptr : &end[-1];
}

// Finds a shard's whole sequences, balanced by their numbers of values. The seeker uses the index
// of a plain file, and reads through a compressed or joined file.
class ChunkSeeker {
 public:
  // A place in the file. A sequence takes up one position more than it has values, so that empty
  // ones are shared out too.
  struct Cut {
    uint64_t position = 0;
    uint64_t sequence = 0;  // The next to begin, from 0.
  };

  ChunkSeeker(std::string path, io::Context& context)
      : path_(std::move(path)), context_(context), index_(ReadIndex(io::Input(path_, context))) {}

  // A sequence belongs to the shard that has its middle.
  data::Interval SequencesOf(const data::Overlap& overlap) const {
    const data::Interval even =
        overlap.Of(index_ ? index_->values + index_->sequences : NearestCut(UINT64_MAX).position);
    return {NearestCut(even.begin).sequence,
            overlap.bytes.end == overlap.size ? UINT64_MAX : NearestCut(even.end).sequence};
  }

  // Moves a new reader of the file as near to the start of a sequence as the index allows.
  Cut Approach(uint64_t sequence, io::Input& input, formats::ChunkFileReader& reader) const {
    const Entry* entry =
        LastEntry(index_, [&](Entry each) { return each.sequences_begun <= sequence; });
    if (entry == nullptr) return {};
    input.Seek(entry->offset);
    reader.Resume(*entry, index_->words);
    return {entry->values_before + entry->sequences_begun, entry->sequences_begun};
  }

 private:
  Cut NearestCut(uint64_t target) const {
    const Entry* near = LastEntry(
        index_, [&](Entry each) { return each.values_before + each.sequences_begun <= target; });
    io::Input input(path_, context_);
    formats::ChunkFileReader reader = ChunkReaderOf(input);
    // The sequence that is under way there may be the one that holds the target.
    Cut here = Approach(std::max<uint64_t>(near ? near->sequences_begun : 0, 1) - 1, input, reader);
    Cut before = here;
    const auto nearer = [&] {
      return target - before.position <= here.position - target ? before : here;
    };
    while (const formats::Chunk* chunk = reader.Next()) {
      for (const formats::Piece& piece : chunk->block.pieces) {
        if (piece.begins) {
          if (here.position >= target) return nearer();
          before = here;
          here = {here.position + 1, here.sequence + 1};
        }
        here.position += piece.size;
      }
    }
    return here.position < target ? here : nearer();
  }

  std::string path_;
  io::Context& context_;
  std::optional<formats::ChunkIndex> index_;
};

class ChunkSource final : public SequenceSource {
 public:
  ChunkSource(const data::InputFile& file, io::Input& input, const SymbolCoder& coder)
      : input_(input),
        coder_(coder),
        reader_(ChunkReaderOf(input)),
        memory_(input.context().memory, input.name()) {
    if (!coder.options().unchunk && reader_.content() == formats::ChunkContent::kDecoded)
      throw formats::FormatError("holds decoded states, not observations", 0,
                                 "read it with hmm-chunk --unchunk");
    if (file.overlap.is_all()) return;
    const ChunkSeeker seeker(file.path, input.context());
    kept_ = seeker.SequencesOf(file.overlap);
    next_sequence_ = seeker.Approach(kept_.begin, input_, reader_).sequence;
  }

  bool is_fasta() const override { return is_fasta_; }
  bool WouldWait() override { return pieces_.empty() && !input_.Ready(); }

  bool NextSequence(formats::SequenceName& name) override {
    while (!kept_.empty() && next_sequence_ < kept_.end && (!pieces_.empty() || NextChunk())) {
      const formats::Piece& piece = pieces_.front();
      next_sequence_ += piece.begins ? 1 : 0;
      if (next_sequence_ > kept_.begin) {
        name = piece.name;
        return true;
      }
      words_ = words_.subspan(piece.size);
      pieces_ = pieces_.subspan(1);
    }
    return false;
  }

  Stop ReadSymbols(SymbolSink& sink, bool may_wait) override {
    while (!sink.is_full()) {
      if (!may_wait && WouldWait()) return Stop::kWouldWait;
      if (pieces_.empty()) NextChunk();  // The reader throws if the file ends inside a sequence.
      const formats::Piece& piece = pieces_.front();
      const size_t count = std::min(piece.size - taken_, sink.room().size());
      Translate(words_.first(count), sink);
      words_ = words_.subspan(count);
      taken_ += count;
      if (taken_ < piece.size) break;
      pieces_ = pieces_.subspan(1);
      taken_ = 0;
      if (piece.ends) return Stop::kSequenceEnd;
    }
    return Stop::kFull;
  }

 private:
  bool NextChunk() {
    const formats::Chunk* chunk = reader_.Next();
    if (chunk == nullptr) return false;
    ReserveForWords(*chunk);
    is_fasta_ = chunk->is_fasta;
    spelling_of_word_.resize(chunk->words_before);
    value_of_word_.resize(chunk->words_before);
    for (const std::string& word : chunk->new_words) {
      // Version 1 does not say whether a letter came from FASTA.
      const uint32_t value =
          word.size() == 1 ? coder_.FindLetter(word[0], is_fasta_) : coder_.Find(word);
      if (value == Alphabet::kAbsent) has_word_without_value_ = true;
      spelling_of_word_.push_back(word);
      value_of_word_.push_back(value);
    }
    pieces_ = chunk->block.pieces;
    words_ = chunk->block.values;
    return true;
  }

  // A word is held here, by the reader to check the index, and perhaps by the alphabet.
  void ReserveForWords(const formats::Chunk& chunk) {
    constexpr uint64_t kMinGuess = 256 << 20;  // How many are still to come is not known.
    if (chunk.words_before == 0) word_bytes_ = 0;
    for (const std::string& word : chunk.new_words) word_bytes_ += 112 + 6 * word.size();
    memory_.Resize(word_bytes_, "so many distinct symbols", std::max(4 * word_bytes_, kMinGuess));
  }

  // A word without a value is an error only where it is used, so that the error has a position.
  void Translate(std::span<const uint32_t> words, SymbolSink& sink) const {
    if (!has_word_without_value_ && !sink.wants_spellings()) {
      const uint32_t* const values = value_of_word_.data();
      std::ranges::transform(words, sink.room().begin(),
                             [=](uint32_t word) { return values[word]; });
      return sink.Advance(words.size());
    }
    for (const uint32_t word : words) {
      const std::string& spelling = spelling_of_word_[word];
      const uint32_t value = value_of_word_[word];
      sink.Put(value == Alphabet::kAbsent ? coder_.RefuseSymbol(spelling) : value, spelling);
    }
  }

  io::Input& input_;
  const SymbolCoder& coder_;
  formats::ChunkFileReader reader_;
  io::Reservation memory_;
  uint64_t word_bytes_ = 0;
  std::vector<std::string> spelling_of_word_;
  std::vector<uint32_t> value_of_word_;
  bool has_word_without_value_ = false;
  bool is_fasta_ = false;

  data::Interval kept_;
  uint64_t next_sequence_ = 0;

  // What is left of the current chunk, and how much of its first piece has been read.
  std::span<const formats::Piece> pieces_;
  std::span<const uint32_t> words_;
  size_t taken_ = 0;
};

}  // namespace

std::unique_ptr<SequenceSource> OpenChunkSource(const data::InputFile& file, io::Input& input,
                                                const SymbolCoder& coder) {
  return std::make_unique<ChunkSource>(file, input, coder);
}

}  // namespace latent::hmm
