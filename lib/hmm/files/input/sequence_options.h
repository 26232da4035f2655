// What the user and the tool say about the sequences that are to be read.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/bytes.h"
#include "formats/hmm/sequences/sequence.h"
#include "lib/data/error_counter.h"
#include "lib/data/shard.h"

namespace latent::hmm {

// For files in which each row is a frame.
struct SeriesOptions {
  // kNumbers is NumPy's format, or lines of numbers without a header.
  enum class Format { kDefault, kTable, kNumbers, kBedGraph, kChromHmm };

  Format format = Format::kDefault;
  std::vector<std::string> columns;
  std::vector<std::string> coordinates;  // The columns of each row's start and end, or none.
  std::optional<uint64_t> bin_width;     // In bases. With 0, each row of bedGraph is one frame.
};

struct SequenceOptions {
  // What one sequence is in text. By default a line, but a file inside a folder.
  enum class Per { kDefault, kLine, kFile };

  bool unchunk = false;  // The inputs are chunk files, which may hold states in place of symbols.
  Per per = Per::kDefault;
  bool tokens = false;            // Text has a symbol a line, and an empty line between sequences.
  bool plain = false;             // Text is never taken for another format.
  std::optional<char> separator;  // A space stands for any run of blanks.
  std::optional<bool> header;     // Whether the first line of text names the columns.
  bool id_column = false;         // Whether the first cell of a line is a name, not a symbol.
  std::string field;              // The key or column that holds the symbols of a record.
  std::string id_field;
  std::string encoding;
  SeriesOptions series;

  // Whether an empty cell, or a symbol that the model lacks, is a missing value or an error.
  bool unknown_is_missing = false;
  // A decoder that skips gets a bad symbol in each sequence to skip, and one in place of a file or
  // record that cannot be read. Other callers never see those files and records.
  data::ErrorPolicy errors;
  data::Shard shard;

  // Training takes the letters of FASTA in upper case, and may not ignore a column unasked.
  bool is_for_training = false;
  // Whether names matter, and not only in messages. Getting them right takes more reading: the
  // only line of a regular file is "file", not "file:1", and a shard counts the lines before it.
  bool keeps_names = true;
  // Whether a name has only as much of its file's path as tells the inputs apart.
  bool shortens_names = false;
  // If set, this gets each symbol as it is spelt, before its batch is returned; see SymbolSink.
  formats::ByteSink spellings;
  // If set, an N that is a missing base first has the value `missing` + 2. This gets each
  // batch before Next returns it, and must replace those values.
  std::function<void(formats::SequenceBlock&, uint32_t missing)> take_gaps;

  // Naming the separator says that the text is symbols, too.
  bool is_plain() const { return plain || separator.has_value(); }
};

}  // namespace latent::hmm
