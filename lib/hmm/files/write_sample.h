// Writes sequences whose true states are known, in the forms that the hmm- tools read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "formats/bytes.h"
#include "formats/hmm/hmm_parameters.h"
#include "formats/hmm/sequences/sequence.h"

namespace latent::formats {

class SampleWriter {
 public:
  // Only TSV, which is tagged text, shows the states.
  enum class Format { kText, kChunks, kFasta, kTsv };

  // The model outlives the writer. A symbol that the format cannot spell is a
  // std::invalid_argument.
  SampleWriter(ByteSink sink, const HmmParameters& model, Format format);

  void Write(const Piece& piece, std::span<const uint32_t> symbols,
             std::span<const uint32_t> states);
  void Finish();

 private:
  void WriteFasta(const Piece& piece, std::span<const uint32_t> symbols);
  void WriteTsv(const Piece& piece, std::span<const uint32_t> symbols,
                std::span<const uint32_t> states);

  ByteSink sink_;
  const HmmParameters& model_;
  Format format_;
  std::unique_ptr<SequenceWriter> writer_;  // For text and chunks.
  std::vector<std::string> tags_;           // For TSV.
  std::string text_;
  size_t column_ = 0;
};

}  // namespace latent::formats
