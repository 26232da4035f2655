// Spells any record as the cells of a table, so that its other columns can be carried through.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lib/data/record.h"

namespace latent::hmm {

// Each thread has its own.
class RecordCells {
 public:
  // The columns of JSON Lines are the `keys`. CSV with semicolons keeps them in place of commas.
  RecordCells(const data::RecordLayout& layout, const std::vector<std::string>& keys,
              char separator);

  char separator() const { return separator_; }
  std::string Header();
  // Throws a FormatError for a value that has no spelling.
  void Append(std::string& out, const data::Record& record);

 private:
  void AppendRow(std::string& out, std::string_view row);
  void AppendField(std::string& out, const data::Field& field) const;

  const data::RecordLayout& layout_;
  const std::vector<std::string>& keys_;
  char separator_;
  formats::RowSplitter splitter_;
  std::unique_ptr<formats::JsonRecordParser> json_;
  std::deque<std::string> numbers_;
};

}  // namespace latent::hmm
