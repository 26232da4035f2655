// Finds a shard's whole sequences in text. A cut goes to the nearest place between two sequences,
// so a sequence belongs to the shard that has its middle.
#pragma once

#include <string>

#include "lib/data/shard.h"
#include "lib/io/context.h"

namespace latent::hmm {

enum class SequenceText {
  kWhole,      // The file is one sequence.
  kLines,      // Each line is a sequence.
  kSentences,  // Empty lines separate the sequences.
  kFasta,
};

// Returns the shard's part, in bytes of the text. A plain file is read only around the cuts.
data::Interval SeekSequences(const std::string& path, io::Context& context, SequenceText kind,
                             const data::Overlap& overlap, const std::string& encoding);

// Whether `path` is a regular file that holds exactly one line of text. Reads that line.
bool HoldsOneLine(const std::string& path, io::Context& context, const std::string& encoding);

}  // namespace latent::hmm
