// One file in which each row is a frame: a table, a matrix, or a track along a genome.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/hmm/density.h"
#include "formats/hmm/sequences/bed_line.h"
#include "lib/data/folder.h"
#include "lib/data/line_reader.h"
#include "lib/hmm/files/input/sequence_options.h"
#include "lib/hmm/frames.h"

namespace latent::hmm {

// What a job asks of the files.
struct SeriesRequest {
  // What is kept of each row for a writer: its cells or one field by AppendSized, or its
  // GenomeInterval.
  enum class Carry { kNothing, kCells, kField, kInterval };

  formats::Density::Type type = {};
  const formats::Alphabet* symbols = nullptr;  // If set, the one column holds these, not numbers.
  // Numbers take a file's columns in order, and so do names if the file has none. With no columns,
  // the first file decides.
  formats::Alphabet columns;

  Carry carry = Carry::kNothing;
  formats::ByteSink carried;       // Gets that before the row's batch is returned.
  char separator = ',';            // Between the cells. CSV that has semicolons keeps them.
  std::vector<std::string> added;  // Columns that the writer adds, and that a table may not have.
  std::string field;
};

// Consecutive rows of one file.
struct SeriesBlock {
  struct Run {
    std::string name;  // Of the sequence, or empty for that of the file.
    size_t rows;
  };

  void Clear();
  // Throws a FormatError for line 1 if the density cannot take the values.
  void AddValues(std::span<const double> values, formats::Density::Type type,
                 const formats::Alphabet& columns);
  // Counts a row whose words have been added.
  void AddRow(std::string_view name);

  std::vector<Run> runs;
  std::vector<Word> words;
  std::string carried;  // Empty if the file has nothing to say but each row's position.
  data::ErrorCounter errors;
  std::optional<double> fraction;
};

class SeriesFile {
 public:
  virtual ~SeriesFile() = default;

  // Fills the block, with about so many rows if it can choose, or returns false at the end. Once
  // it has returned true, the members below are set.
  virtual bool Next(SeriesBlock& block, size_t rows) = 0;

  formats::Alphabet columns;  // Those that are read.
  std::string header;         // The names of the cells that are carried, if any are.
  char separator = 0;         // Between them, if it is not the request's.
  std::string cell_type;      // ChromHMM's.
  bool has_intervals = false;
};

// The references outlive the file.
struct SeriesOpening {
  data::LineReader Lines() const;
  // Sets `columns`, and returns their places among those of the file, or throws a FormatError.
  std::vector<size_t> Pick(const formats::Alphabet& of_file, formats::Alphabet& columns) const;

  std::string path;
  const SequenceOptions& options;
  const SeriesRequest& request;
  io::Context& context;
};

std::unique_ptr<SeriesFile> OpenTable(const SeriesOpening& opening);
std::unique_ptr<SeriesFile> OpenNpy(const SeriesOpening& opening, io::Input input);
std::unique_ptr<SeriesFile> OpenNumberLines(const SeriesOpening& opening, io::Input input);
std::unique_ptr<SeriesFile> OpenBedGraph(const SeriesOpening& opening);
std::unique_ptr<SeriesFile> OpenChromHmm(const SeriesOpening& opening);

// The one of those that the options, or else the file's name and first bytes, call for.
std::unique_ptr<SeriesFile> OpenSeriesFile(const SeriesOpening& opening);

// Calls read(line) for each line, and skips or throws its FormatErrors as the options say.
void ForEachRow(const data::LineBlock& lines, const SequenceOptions& options, SeriesBlock& block,
                const std::function<void(std::string_view line)>& read);

// Appends what the request carries of a row that has a place on a genome, after `cells`.
void CarryInterval(const SeriesRequest& request, std::string cells,
                   formats::GenomeInterval interval, std::string_view later_cells,
                   SeriesBlock& block);

}  // namespace latent::hmm
