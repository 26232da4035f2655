#include "lib/lda/files/document_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "formats/json_record.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "formats/utf8_check.h"
#include "lib/data/data_error.h"
#include "lib/data/each_line.h"
#include "lib/data/open.h"
#include "lib/io/encoding.h"

namespace latent::lda {
namespace {

namespace fs = std::filesystem;

constexpr size_t kBlockBytes = 256 << 10;
constexpr size_t kBlockLines = 2048;
constexpr size_t kBlockFiles = 32;
constexpr std::string_view kNameTheEncoding =
    "name its encoding, as in --encoding windows-1252 or --encoding utf-16le";

bool IsFolder(const std::string& path) {
  return path != io::kStandardStream && fs::is_directory(path);
}

// Sorted paths within the folder, at any depth. Hidden files and folders are left out.
std::vector<std::string> ListFiles(const fs::path& folder) {
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::follow_directory_symlink),
       end;
       entry != end; ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() || !entry->exists()) {  // A broken link fails when opened.
      files.push_back(entry->path().lexically_relative(folder));
    }
  }
  if (files.empty()) throw data::DataError(folder.string(), "the folder has no files");
  std::sort(files.begin(), files.end());
  return files;
}

// With JSON Lines, the files of a folder hold records like any other.
std::vector<DocumentFile> ExpandFolders(const TextInputs& inputs) {
  std::vector<DocumentFile> files;
  for (const std::string& input : inputs.paths) {
    if (!IsFolder(input)) {
      files.push_back({input});
      continue;
    }
    for (const std::string& name : ListFiles(input)) {
      DocumentFile& file = files.emplace_back(DocumentFile{fs::path(input) / name});
      // With several inputs, ids must tell the folders apart.
      if (inputs.field.empty()) file.id = inputs.paths.size() > 1 ? file.path : name;
    }
  }
  return files;
}

void RequireProse(const data::LineBlock& first) {
  if (formats::OpensLikeAMatrix(first.text)) {
    throw data::DataError(first.file,
                          "this is a matrix of counts, not text; to read it as text, add --plain");
  }
  if (formats::OpensLikeJson(first.text)) {
    throw data::DataError(first.file,
                          "this looks like JSON; name the text's key with --field, or add --plain");
  }
}

DocumentId IdOf(const formats::JsonField& field) {
  return {std::string(field.text), field.type != formats::JsonField::Type::kString};
}

}  // namespace

DocumentTextReader::DocumentTextReader(TextInputs inputs) : inputs_(std::move(inputs)) {
  if (!inputs_.id_field.empty() && inputs_.field.empty())
    throw std::invalid_argument("--id-field needs --field");
  if (inputs_.plain && !inputs_.field.empty())
    throw std::invalid_argument("choose --plain or --field, not both");
  if (!inputs_.encoding.empty() && !io::IsKnownEncoding(inputs_.encoding)) {
    throw std::invalid_argument(fmt::format("--encoding: {} is unknown; iconv -l lists them",
                                            formats::Quote(inputs_.encoding)));
  }
  const data::InputList all_readable(inputs_.paths);
}

std::optional<MatrixReader> DocumentTextReader::TakeMatrix(bool transpose) {
  if (inputs_.paths.size() != 1 || inputs_.plain || !inputs_.field.empty()) return std::nullopt;
  const std::string& path = inputs_.paths[0];
  if (IsFolder(path)) return std::nullopt;
  if (!inputs_.shard.is_whole()) data::RequireSplittable(path);
  data::LineReader lines({path}, kBlockBytes, kBlockLines, inputs_.encoding);
  data::LineBlock first;
  const bool has_text = lines.Next(first);
  if (has_text && formats::OpensLikeAMatrix(first.text)) {
    MatrixReader matrix(path, std::move(lines), std::move(first), transpose);
    matrix.KeepShard(inputs_.shard);
    return matrix;
  }
  if (inputs_.shard.is_whole()) {  // It may be a pipe, which cannot be read again.
    started_ = true;
    lines_ = std::move(lines);
    if (has_text) peeked_ = std::move(first);
  } else if (has_text) {
    RequireProse(first);
  }
  return std::nullopt;
}

bool DocumentTextReader::Next(TextBlock& block) {
  if (!std::exchange(started_, true)) FindShard();
  block.files.clear();
  while (!NextLines(block) && !NextFiles(block)) {
    if (!OpenLines()) return false;
  }
  return true;
}

// A file that is one document goes to the shard that has its first byte.
void DocumentTextReader::FindShard() {
  std::vector<DocumentFile> files = ExpandFolders(inputs_);
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const DocumentFile& file : files) paths.push_back(file.path);
  const std::vector<data::Overlap> overlaps = data::Overlaps(paths, inputs_.shard);
  for (size_t i = 0; i < files.size(); ++i) {
    if (files[i].id.empty()) {
      data::InputPart part = data::TextPart(paths[i], overlaps[i], inputs_.encoding);
      if (inputs_.id_field.empty())
        lines_read_ += data::LinesBefore(part.path, part.text.begin, inputs_.encoding);
      unread_.emplace_back(std::move(part));
    } else if (overlaps[i].has_start()) {
      unread_.emplace_back(std::move(files[i]));
    }
  }
}

// Opens all the files of lines that come next.
bool DocumentTextReader::OpenLines() {
  std::vector<data::InputPart> parts;
  for (; !unread_.empty() && std::holds_alternative<data::InputPart>(unread_.front());
       unread_.pop_front()) {
    parts.push_back(std::get<data::InputPart>(std::move(unread_.front())));
  }
  if (parts.empty()) return false;
  lines_.emplace(std::move(parts), kBlockBytes, kBlockLines, inputs_.encoding);
  return true;
}

bool DocumentTextReader::NextLines(TextBlock& block) {
  if (peeked_) {
    block.lines = *std::exchange(peeked_, std::nullopt);
  } else if (!lines_ || !lines_->Next(block.lines)) {
    return false;
  }
  if (block.lines.opens_file && !inputs_.plain && inputs_.field.empty()) RequireProse(block.lines);
  block.lines_before = lines_read_;
  lines_read_ += block.lines.lines;
  return true;
}

bool DocumentTextReader::NextFiles(TextBlock& block) {
  block.lines.fraction.reset();
  for (; !unread_.empty() && std::holds_alternative<DocumentFile>(unread_.front()) &&
         block.files.size() < kBlockFiles;
       unread_.pop_front()) {
    block.files.push_back(std::get<DocumentFile>(std::move(unread_.front())));
  }
  return !block.files.empty();
}

data::ErrorCounter DocumentTextReader::Parse(const TextBlock& block,
                                             const Consumer& consume) const {
  if (block.files.empty()) return ParseLines(block, consume);
  data::ErrorCounter skipped;
  for (const DocumentFile& file : block.files) {
    try {
      io::Input input(file.path);
      data::ExpectText(input, inputs_.encoding);
      const std::string text = input.ReadAll(formats::kMaxLineBytes);
      data::InFile(input.name(), [&] { formats::RequireUtf8Text(text, kNameTheEncoding); });
      consume({file.id, false}, text);
    } catch (const data::DataError& error) {
      skipped.SkipOrFail(error, inputs_.on_error);
    }
  }
  return skipped;
}

data::ErrorCounter DocumentTextReader::ParseLines(const TextBlock& block,
                                                  const Consumer& consume) const {
  const bool has_ids = !inputs_.id_field.empty();
  std::optional<formats::JsonRecordParser> json;
  if (has_ids) {
    json.emplace(std::vector{inputs_.field, inputs_.id_field});
  } else if (!inputs_.field.empty()) {
    json.emplace(std::vector{inputs_.field});
  }
  const auto parse = [&](std::string_view line, uint64_t index) {
    formats::RequireUtf8Text(line, kNameTheEncoding);
    if (json) json->Parse(line);
    consume(has_ids ? IdOf(json->Scalar(1))
                    : DocumentId{std::to_string(block.lines_before + index + 1)},
            json ? json->Text(0) : line);
  };
  return json ? data::ReadRecords(block.lines, inputs_.on_error, parse, data::IgnoreLine)
              : data::ReadLines(block.lines, inputs_.on_error, parse, data::IgnoreLine);
}

}  // namespace latent::lda
