#include "lib/hmm/files/chunk_source.h"

#include <algorithm>

#include "lib/hmm/files/chunk_seek.h"

namespace latent::hmm {

using formats::Alphabet;

ChunkSource::ChunkSource(io::Input& input, const SymbolCoder& coder)
    : input_(input), coder_(coder), reader_(ChunkReaderOf(input)) {}

void ChunkSource::KeepOnly(const std::string& path, const data::Overlap& overlap) {
  const ChunkSeeker seeker(path);
  kept_ = seeker.SequencesOf(overlap);
  next_sequence_ = seeker.Approach(kept_.begin, input_, reader_).sequence;
}

bool ChunkSource::NextSequence(formats::SequenceName& name) {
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

SequenceSource::Stop ChunkSource::ReadSymbols(SymbolSink& sink, bool may_wait) {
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

bool ChunkSource::NextChunk() {
  const formats::Chunk* chunk = reader_.Next();
  if (chunk == nullptr) return false;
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

// A word without a value is an error only where it is used, so that the error has a position.
void ChunkSource::Translate(std::span<const uint32_t> words, SymbolSink& sink) const {
  if (!has_word_without_value_ && !sink.wants_spellings()) {
    const uint32_t* const values = value_of_word_.data();
    std::ranges::transform(words, sink.room().begin(), [=](uint32_t word) { return values[word]; });
    return sink.Advance(words.size());
  }
  for (const uint32_t word : words) {
    const std::string& spelling = spelling_of_word_[word];
    const uint32_t value = value_of_word_[word];
    sink.Put(value == Alphabet::kAbsent ? coder_.RefuseSymbol(spelling) : value, spelling);
  }
}

}  // namespace latent::hmm
