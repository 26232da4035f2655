// Reads sequences from a chunk file, translating its words into the caller's values.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "formats/chunk_file.h"
#include "lib/data/sequence_source.h"
#include "lib/io/input.h"

namespace latent::data {

// A fault in the file is a FormatError.
class ChunkSource final : public SequenceSource {
 public:
  ChunkSource(io::Input& input, SymbolCoder coder);

  formats::ChunkContent content() const { return reader_.content(); }

  bool WouldWait() override { return pieces_.empty() && !input_.Ready(); }
  bool NextSequence(formats::SequenceName& name) override;
  Stop ReadValues(std::vector<uint32_t>& values, size_t capacity, bool may_wait) override;

 private:
  bool NextChunk();
  void Translate(std::span<const uint32_t> words, std::vector<uint32_t>& values) const;

  io::Input& input_;
  SymbolCoder coder_;
  formats::ChunkFileReader reader_;
  std::vector<uint32_t> value_of_word_;
  std::unordered_map<uint32_t, std::string> words_without_value_;

  // What is left of the current chunk, and how much of its first piece has been read.
  std::span<const formats::Piece> pieces_;
  std::span<const uint32_t> words_;
  size_t taken_ = 0;
};

}  // namespace latent::data
