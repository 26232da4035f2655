// The rules that refuse text which can be read in two ways. Each throws a FormatError that names
// the flag that settles the matter.
#pragma once

#include <cstdint>
#include <string_view>

#include "lib/hmm/files/cell_coder.h"

namespace latent::hmm {

// Refuses JSON, XML, and lists as programs print them.
void CheckFirstLine(std::string_view line, uint64_t number, const SymbolCoder& coder);

struct TextLayout {
  bool has_sequence_a_line = false;
  bool is_header_settled = false;
};

// Also refuses FASTQ, FASTA below other text, a first row or column that may be labels, and lines
// that all hold one symbol where each is a sequence. `lines` open the text, at line `first_number`.
void CheckFirstLines(std::string_view lines, uint64_t first_number, CellCoder cells,
                     TextLayout layout);

}  // namespace latent::hmm
