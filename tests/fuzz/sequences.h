// Reads the sequences of a file into a form that can be compared.
#pragma once

#include <string>
#include <vector>

#include "lib/hmm/files/sequence_reader.h"

namespace latent::fuzz {

struct Sequence {
  std::string name;
  std::vector<std::string> symbols;
  bool operator==(const Sequence&) const = default;
};

// Appends to `sequences`. Without a `model`, every symbol is known.
inline void ReadSequences(const std::string& path, const hmm::SequenceOptions& options,
                          size_t batch_size, std::vector<Sequence>& sequences,
                          const formats::Alphabet* model = nullptr) {
  formats::Alphabet seen;
  const formats::Alphabet& symbols = model != nullptr ? *model : seen;
  data::Context context;
  hmm::SequenceReader reader(
      {path}, model != nullptr ? hmm::SymbolCoder::Fixed(*model) : hmm::SymbolCoder::Growing(seen),
      options, context);
  for (hmm::SequenceBatch batch; reader.Next(batch, batch_size);) {
    auto value = batch.values.begin();
    for (const formats::Piece& piece : batch.pieces) {
      if (piece.begins) sequences.push_back({piece.name.Text()});
      for (size_t i = 0; i < piece.size; ++i, ++value) {
        sequences.back().symbols.emplace_back(*value < symbols.size() ? symbols[*value] : "");
      }
    }
  }
}

// All the shards in turn.
inline std::vector<Sequence> ReadShards(const std::string& path, hmm::SequenceOptions options,
                                        uint32_t shards) {
  std::vector<Sequence> sequences;
  for (uint32_t index = 0; index < shards; ++index) {
    options.shard = {index, shards};
    ReadSequences(path, options, 4096, sequences);
  }
  return sequences;
}

}  // namespace latent::fuzz
