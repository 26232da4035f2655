#include "lib/data/chunk_source.h"

#include <algorithm>

namespace latent::data {

using formats::Alphabet;

ChunkSource::ChunkSource(io::Input& input, SymbolCoder coder)
    : input_(input),
      coder_(coder),
      reader_([&input](std::span<char> buffer) { return input.ReadFull(buffer); }) {}

bool ChunkSource::NextSequence(formats::SequenceName& name) {
  if (pieces_.empty() && !NextChunk()) return false;
  name = pieces_.front().name;
  return true;
}

SequenceSource::Stop ChunkSource::ReadValues(std::vector<uint32_t>& values, size_t capacity,
                                             bool may_wait) {
  while (values.size() < capacity) {
    if (!may_wait && WouldWait()) return Stop::kWouldWait;
    if (pieces_.empty()) NextChunk();  // The reader throws if the file ends inside a sequence.
    const formats::Piece& piece = pieces_.front();
    const size_t count = std::min(piece.size - taken_, capacity - values.size());
    Translate(words_.first(count), values);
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
  for (const std::string& word : chunk->new_words) {
    const uint32_t value = coder_.Encode(word);
    if (value == Alphabet::kAbsent) words_without_value_.emplace(value_of_word_.size(), word);
    value_of_word_.push_back(value);
  }
  pieces_ = chunk->block.pieces;
  words_ = chunk->block.values;
  return true;
}

// A word without a value is an error only where it is used, so that the error has a position.
void ChunkSource::Translate(std::span<const uint32_t> words, std::vector<uint32_t>& values) const {
  values.resize(values.size() + words.size());
  const auto fresh = values.end() - words.size();
  std::transform(words.begin(), words.end(), fresh,
                 [this](uint32_t word) { return value_of_word_[word]; });
  if (words_without_value_.empty()) return;

  const auto absent = std::find(fresh, values.end(), Alphabet::kAbsent);
  if (absent == values.end()) return;
  const std::string& word = words_without_value_.at(words[absent - fresh]);
  values.erase(absent, values.end());
  throw BadSymbol(coder_.Explain(word));
}

}  // namespace latent::data
