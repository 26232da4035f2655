// Reads sequences from a chunk file, translating its words into the caller's values.
#pragma once

#include <string>
#include <vector>

#include "formats/hmm/sequences/chunk_file.h"
#include "lib/data/shard.h"
#include "lib/hmm/files/sequence_source.h"
#include "lib/io/input.h"

namespace latent::hmm {

// A fault in the file is a FormatError.
class ChunkSource final : public SequenceSource {
 public:
  ChunkSource(io::Input& input, const SymbolCoder& coder);

  formats::ChunkContent content() const { return reader_.content(); }

  // Keeps the source to a shard's sequences, before any is read. `path` names the input.
  void KeepOnly(const std::string& path, const data::Overlap& overlap);

  bool is_fasta() const override { return is_fasta_; }
  bool WouldWait() override { return pieces_.empty() && !input_.Ready(); }
  bool NextSequence(formats::SequenceName& name) override;
  Stop ReadSymbols(SymbolSink& sink, bool may_wait) override;

 private:
  bool NextChunk();
  void Translate(std::span<const uint32_t> words, SymbolSink& sink) const;

  io::Input& input_;
  const SymbolCoder& coder_;
  formats::ChunkFileReader reader_;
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

}  // namespace latent::hmm
