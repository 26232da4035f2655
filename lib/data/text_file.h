// Cuts plain lines, JSON Lines or a table into blocks.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "lib/data/record_file.h"

namespace latent::data {

class TextFile final : public RecordFile {
 public:
  // `opened` reads the whole file, and has at most been peeked at.
  TextFile(const std::string& path, io::Context& context, const Overlap& overlap,
           const RecordInputs& inputs, const RecordRequest& request, LineReader opened);

  // A table without rows still gives one block, for the sake of its header.
  bool Next(RecordBlock& block) override;

 private:
  void FindLayout(std::vector<std::string> columns);
  bool ReadMore(LineBlock& lines);
  bool NextLines(RecordBlock& block);
  bool NextRows(RecordBlock& block);

  std::string path_;
  const RecordInputs& inputs_;
  const RecordRequest& request_;
  InputPart part_;
  LineReader lines_;
  std::shared_ptr<const RecordLayout> layout_;
  LineBlock unread_;       // Taken from `lines_`, but in no block yet.
  uint64_t position_ = 0;  // Where `unread_` starts in the text of a table.
  bool owes_header_ = false;
  int lines_to_check_ = 0;  // Of plain text, for another format. Each is checked as it comes.
  std::string first_line_;  // If it is short enough to be a header.
};

// Throws a DataError if a file that is to be read as plain text has another format, by its name or
// by the first two of its `lines` that are not blank.
void RequirePlainText(const std::string& path, std::string_view lines);

}  // namespace latent::data
