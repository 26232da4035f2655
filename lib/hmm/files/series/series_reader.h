// Cuts the rows of series files into batches. docs/measurements.md says what a sequence is in each.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "formats/hmm/hmm_parameters.h"
#include "formats/string_table.h"
#include "lib/data/context.h"
#include "lib/hmm/batch_source.h"
#include "lib/hmm/files/series/series_file.h"

namespace latent::hmm {

// Whether this model's inputs are read by a SeriesReader, and not by a SequenceReader.
inline bool ReadsSeries(const formats::HmmParameters& model, const SequenceOptions& options) {
  return model.density || !options.series.columns.empty();
}

// Asks for the columns that the options name, or else for the model's. The model outlives the
// request. Too many or too few are an OptionError.
SeriesRequest RequestFor(const formats::HmmParameters& model, const SequenceOptions& options);
// The same without a model.
SeriesRequest RequestFor(formats::Density::Type type, const SequenceOptions& options);

class SeriesReader final : public BatchSource {
 public:
  // Reads the first rows, and so learns the three facts below.
  SeriesReader(const std::vector<std::string>& paths, SequenceOptions options,
               SeriesRequest request, data::Context& context);
  SeriesReader(const SeriesReader&) = delete;
  SeriesReader& operator=(const SeriesReader&) = delete;

  const formats::Alphabet& columns() const { return request_.columns; }
  const std::string& header() const { return header_; }  // Of the cells that are carried.
  char separator() const { return separator_; }

  // A batch comes from one file. A sequence may end with an empty piece.
  bool Next(SequenceBatch& batch, size_t capacity) override;
  void Reject(const SymbolPlace& place, bool is_bad_symbol) override;
  void Conclude() override;

 private:
  void OpenNextFile();
  void ReadBlock(size_t rows);
  void RequireTruePositions() const;
  void Settle();
  void BeginSequence(const std::string& name);
  void CarryPositions(size_t rows);
  void RequireOrder(size_t rows);

  SequenceOptions options_;
  SeriesRequest request_;
  data::Context& context_;
  data::InputList list_;
  size_t next_file_ = 0;
  double bytes_done_ = 0;
  data::ErrorCounter errors_;

  // What all files share with the first that has rows.
  bool is_settled_ = false;
  std::string header_;
  char separator_;
  std::string cell_type_;

  std::unique_ptr<SeriesFile> file_;  // Null between files.
  formats::StringTable names_;        // Of its sequences so far.
  SeriesBlock block_;
  size_t next_run_ = 0;
  size_t next_row_ = 0;

  bool is_inside_ = false;  // Of the sequence below.
  std::string run_name_;
  formats::SequenceName name_;
  uint64_t position_ = 0;
  uint64_t last_start_ = 0;
  std::string carried_;
};

}  // namespace latent::hmm
