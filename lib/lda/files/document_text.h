// Documents as text: the lines of files, the records of JSON Lines, or the files of a folder.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "lib/data/error_counter.h"
#include "lib/data/line_reader.h"
#include "lib/lda/files/matrix_reader.h"

namespace latent::lda {

struct TextInputs {
  std::vector<std::string> paths;
  std::string field;     // If given, files are JSON Lines, and this holds the text.
  std::string id_field;  // Needs `field`.
  std::string encoding;  // Empty for UTF-8.
  bool plain = false;    // Lines are documents, even if they look like JSON or a matrix.
  data::OnError on_error = data::OnError::kFail;
  data::Shard shard;
};

// A file of a folder is known by its path within it, a record by its id field, and any other
// document by its line, counting on from one input to the next.
struct DocumentId {
  std::string text;
  bool is_json = true;  // It is a JSON value as it stands: a number, a Boolean or null.
};

struct DocumentFile {
  std::string path;
  std::string id;  // Empty for a file whose lines are the documents.
};

// Lines of one file, or whole files.
struct TextBlock {
  data::LineBlock lines;
  uint64_t lines_before = 0;  // In all the inputs, unless there is an id field.
  std::vector<DocumentFile> files;
};

class DocumentTextReader {
 public:
  // The text is UTF-8, and lives for the call.
  using Consumer = std::function<void(DocumentId id, std::string_view text)>;

  // Throws std::invalid_argument for settings that do not go together.
  explicit DocumentTextReader(TextInputs inputs);

  // If the one input is a matrix, hands it over. Call it before the first Next.
  std::optional<MatrixReader> TakeMatrix(bool transpose);

  // Returns false at the end. A block is cut short rather than wait for more input.
  bool Next(TextBlock& block);

  // Hands over the block's documents in order, and returns the records that were skipped. Threads
  // may parse at once.
  data::ErrorCounter Parse(const TextBlock& block, const Consumer& consume) const;

  static constexpr std::string_view kSkippedSummary = "records skipped";

 private:
  void FindShard();
  bool OpenLines();
  bool NextLines(TextBlock& block);
  bool NextFiles(TextBlock& block);
  data::ErrorCounter ParseLines(const TextBlock& block, const Consumer& consume) const;

  TextInputs inputs_;
  bool started_ = false;
  // What the shard has yet to read, in order.
  std::deque<std::variant<data::InputPart, DocumentFile>> unread_;
  std::optional<data::LineReader> lines_;
  std::optional<data::LineBlock> peeked_;
  uint64_t lines_read_ = 0;
};

}  // namespace latent::lda
