// Reads sequences from one field of a file of JSON Lines, CSV or TSV.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "lib/data/record_file.h"
#include "lib/data/record_parser.h"
#include "lib/hmm/files/sequence_files.h"
#include "lib/hmm/files/text_source.h"

namespace latent::hmm {

// The field is an array of symbols, or text with separators, and a record is one sequence. With
// `tokens`, the field is one symbol, and the neighbouring records that share an id are a sequence.
class RecordSource final : public SequenceSource {
 public:
  // The coder and the options must outlive the source.
  RecordSource(const SequenceFile& file, const SymbolCoder& coder, const SequenceOptions& options);

  bool WouldWait() override { return records_.empty(); }
  bool NextSequence(formats::SequenceName& name) override;
  Stop ReadSymbols(SymbolSink& sink, bool may_wait) override;

 private:
  struct Record {
    enum class Kind { kText, kSymbolALine, kBad };

    Kind kind = Kind::kBad;
    formats::SequenceName name;
    std::string lines;
  };

  bool ReadBlock();
  void Add(const data::Record& record);
  formats::SequenceName NameOf(const data::Record& record) const;
  void OpenRecord();

  const SequenceOptions& options_;
  std::string stem_;
  data::RecordInputs inputs_;
  data::RecordRequest request_;
  data::RecordFile file_;
  data::RecordParser parser_;
  data::RecordBlock block_;
  std::deque<Record> records_;  // Those of the block that have not been opened.
  std::string fault_;           // What is wrong with the block's first bad record.

  Record record_;
  CellCoder cells_;
  std::optional<TextSource> text_;
  std::string_view symbols_;  // What is left of a record that has a symbol a line.
  uint64_t sequences_ = 0;
  bool may_be_a_column_;  // Until a field is an array, or text with a separator.
};

}  // namespace latent::hmm
