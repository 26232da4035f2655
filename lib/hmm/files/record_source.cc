#include "lib/hmm/files/record_source.h"

#include <algorithm>
#include <utility>

#include "formats/fields.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/text.h"
#include "lib/hmm/files/text_checks.h"

namespace latent::hmm {

using Type = data::Field::Type;

RecordSource::RecordSource(const SequenceFile& file, const SymbolCoder& coder,
                           const SequenceOptions& options)
    : options_(options),
      stem_(file.name),
      inputs_{.id_field = options.id_field, .encoding = options.encoding, .errors = options.errors},
      request_{.value_fields = {options.field}, .needs_ids = false},
      file_(file.path, io::Unconverted(), file.overlap, inputs_, request_, std::nullopt),
      parser_(inputs_, request_, io::Unconverted()),
      cells_(coder, options, ""),
      may_be_a_column_(!options.tokens && options.per == SequenceOptions::Per::kDefault &&
                       file.overlap.is_all()) {}

bool RecordSource::ReadBlock() {
  const auto add = [this](const data::Record& record) { Add(record); };
  const auto add_bad = [this](const data::Record& record) {
    records_.push_back({.name = NameOf(record)});
  };
  for (; records_.empty() && file_.Next(block_); block_.rows.clear()) {
    try {
      fault_ = parser_.Parse(block_, add, add_bad).first();
    } catch (const data::DataError& error) {
      fault_ = error.what();
      add_bad({});  // The records before the bad one are answered first.
    }
  }
  return !records_.empty();
}

formats::SequenceName RecordSource::NameOf(const data::Record& record) const {
  if (!record.id.text.empty()) return {std::string(record.id.text)};
  if (options_.tokens) return {stem_};
  const data::LineBlock& lines = block_.lines;
  const uint64_t passed = lines.lines_passed_over ? lines.lines_passed_over() : 0;
  return {stem_, passed + lines.lines_read_before + record.line + 1};
}

void RecordSource::Add(const data::Record& record) {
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

void RecordSource::OpenRecord() {
  record_ = std::move(records_.front());
  records_.pop_front();
  if (record_.kind == Record::Kind::kSymbolALine) symbols_ = record_.lines;
  if (record_.kind == Record::Kind::kText)
    text_.emplace(TextWindow(record_.lines), cells_, formats::SequenceName());
}

bool RecordSource::NextSequence(formats::SequenceName& name) {
  if (!ReadBlock()) {
    if (sequences_ < 2 || !may_be_a_column_) return false;
    throw formats::FormatError(
        "no sequence has two symbols; add --tokens if the records form one, or confirm it with "
        "--per line");
  }
  OpenRecord();
  name = record_.name;
  if (record_.kind == Record::Kind::kBad) throw BadRecord(fault_);
  ++sequences_;
  return true;
}

SequenceSource::Stop RecordSource::ReadSymbols(SymbolSink& sink, bool /*may_wait*/) {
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

}  // namespace latent::hmm
