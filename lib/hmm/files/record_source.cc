// Reads sequences from one field of a file of JSON Lines, CSV, TSV or Parquet.
#include <algorithm>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "formats/fields.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/text.h"
#include "lib/data/record_file.h"
#include "lib/data/record_parser.h"
#include "lib/hmm/files/text_checks.h"
#include "lib/hmm/files/text_source.h"

namespace latent::hmm {
namespace {

using Type = data::Field::Type;

// The field is an array of symbols, or text with separators, and a record is one sequence. With
// `tokens`, the field is one symbol, and the neighbouring records that share an id are a sequence.
class RecordSource final : public SequenceSource {
 public:
  RecordSource(const data::InputFile& file, const SymbolCoder& coder, io::Context& context)
      : options_(coder.options()),
        stem_(file.name),
        inputs_{.id_field = options_.id_field,
                .encoding = options_.encoding,
                .errors = options_.errors},
        request_{.value_fields = {options_.field}, .needs_ids = false},
        file_(data::OpenRecordFile(file.path, context, file.overlap, inputs_, request_)),
        parser_(inputs_, request_, context),
        cells_(coder, ""),
        may_be_a_column_(!options_.tokens && options_.per == SequenceOptions::Per::kDefault &&
                         file.overlap.is_all()) {}

  bool WouldWait() override { return records_.empty(); }

  bool NextSequence(formats::SequenceName& name) override {
    if (!ReadBlock()) {
      if (sequences_ < 2 || !may_be_a_column_) return false;
      throw formats::FormatError(
          "no sequence has two symbols", 0,
          "add --tokens if the records form one, or confirm it with --per line");
    }
    OpenRecord();
    name = record_.name;
    if (fault_ && record_.kind == Record::Kind::kBad) throw BadRecord(*fault_);
    ++sequences_;
    return true;
  }

  Stop ReadSymbols(SymbolSink& sink, bool /*may_wait*/) override {
    while (!sink.is_full()) {
      if (text_) {
        if (text_->ReadSymbols(sink, /*may_wait=*/true) == Stop::kFull) break;
        cells_ = text_->cells();
        may_be_a_column_ &= !cells_.is_settled();
        text_.reset();
      } else if (!symbols_.empty()) {
        const std::string_view symbol = formats::TakeLine(symbols_);
        sink.Put(cells_.coder().Encode(symbol), symbol.empty() ? formats::kMissingMark : symbol);
      } else if (options_.tokens && ReadBlock() && records_.front().kind != Record::Kind::kBad &&
                 records_.front().name == record_.name) {
        OpenRecord();
      } else {
        return Stop::kSequenceEnd;
      }
    }
    return Stop::kFull;
  }

 private:
  struct Record {
    enum class Kind { kText, kSymbolALine, kBad };

    Kind kind = Kind::kBad;
    formats::SequenceName name;
    std::string lines;
  };

  bool ReadBlock() {
    const auto add = [this](const data::Record& record) { Add(record); };
    const auto add_bad = [this](const data::Record& record) {
      records_.push_back({.name = NameOf(record)});
    };
    for (; records_.empty() && file_->Next(block_); block_.rows.clear()) {
      try {
        fault_ = parser_.Parse(block_, add, add_bad).first();
      } catch (const data::DataError& error) {
        fault_ = error;
        add_bad({});  // The records before the bad one are answered first.
      }
    }
    return !records_.empty();
  }

  void Add(const data::Record& record) {
    const data::Field& field = record.values[0];
    if (field.type == Type::kObject || field.is_nested)
      throw formats::FormatError("the field is neither text nor an array of symbols", 1);
    Record added{Record::Kind::kSymbolALine, NameOf(record)};
    const auto add_symbol = [&](std::string_view symbol) {
      if (symbol.find_first_of("\t\n") != std::string_view::npos)
        throw formats::FormatError("a symbol cannot hold a tab or a line break", 1);
      (added.lines += formats::StrippedToken(symbol)) += '\n';
    };
    const std::string_view text = field.type == Type::kNull ? "" : field.text;
    if (field.type == Type::kArray) {
      std::ranges::for_each(field.items, add_symbol);
      may_be_a_column_ = false;
    } else if (options_.tokens) {
      add_symbol(text);
    } else {
      if (!options_.is_plain()) CheckFirstLine(text, 1, cells_.coder());
      added.kind = Record::Kind::kText;
      (added.lines = text) += '\n';
    }
    records_.push_back(std::move(added));
  }

  formats::SequenceName NameOf(const data::Record& record) const {
    if (!record.id.text.empty()) return {std::string(record.id.text)};
    if (options_.tokens) return {stem_};
    const data::LineBlock& lines = block_.lines;
    const uint64_t passed = lines.lines_passed_over ? lines.lines_passed_over() : 0;
    return {stem_, passed + lines.lines_read_before + record.line + 1};
  }

  void OpenRecord() {
    record_ = std::move(records_.front());
    records_.pop_front();
    if (record_.kind == Record::Kind::kSymbolALine) symbols_ = record_.lines;
    if (record_.kind == Record::Kind::kText)
      text_.emplace(TextWindow(record_.lines), cells_, formats::SequenceName());
  }

  const SequenceOptions& options_;
  std::string stem_;
  data::RecordInputs inputs_;
  data::RecordRequest request_;
  std::unique_ptr<data::RecordFile> file_;
  data::RecordParser parser_;
  data::RecordBlock block_;
  std::deque<Record> records_;            // Those of the block that have not been opened.
  std::optional<data::DataError> fault_;  // What is wrong with the block's first bad record.

  Record record_;
  CellCoder cells_;
  std::optional<TextSource> text_;
  std::string_view symbols_;  // What is left of a record that has a symbol a line.
  uint64_t sequences_ = 0;
  bool may_be_a_column_;  // Until a field is an array, or text with a separator.
};

}  // namespace

std::unique_ptr<SequenceSource> OpenRecordSource(const data::InputFile& file,
                                                 const SymbolCoder& coder, io::Context& context) {
  return std::make_unique<RecordSource>(file, coder, context);
}

}  // namespace latent::hmm
