#include "lib/data/record_reader.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <stdexcept>
#include <utility>

#include "lib/data/folder.h"

namespace latent::data {
namespace {

constexpr size_t kBlockFiles = 32;

std::vector<RecordBlock::File> ExpandFolders(const RecordInputs& inputs, bool files_are_records) {
  std::vector<RecordBlock::File> files;
  for (const std::string& input : inputs.paths) {
    if (!IsFolder(input)) {
      if (input != io::kStandardStream &&
          access(input.c_str(), inputs.errors.skips() ? F_OK : R_OK) != 0) {
        throw io::IoError::FromErrno(input, "open");
      }
      files.push_back({input});
      continue;
    }
    const std::vector<std::string> names = ListFolder(input).files;
    if (names.empty()) throw DataError(input, "the folder has no files");
    for (const std::string& name : names) {
      RecordBlock::File& file = files.emplace_back();
      file.path = std::filesystem::path(input) / name;
      // With several inputs, ids must tell the folders apart.
      if (files_are_records) file.id = inputs.paths.size() > 1 || name.empty() ? file.path : name;
    }
  }
  return files;
}

}  // namespace

RecordReader::RecordReader(RecordInputs inputs, io::Context& context, RecordRequest request)
    : context_(&context), inputs_(std::move(inputs)), request_(std::move(request)) {
  const bool has_fields = !inputs_.fields.empty() || !request_.value_fields.empty();
  if (!inputs_.id_field.empty() && !has_fields)
    throw formats::OptionError("only records with fields have an id field",
                               formats::Restatement{"--id-field needs --field"});
  if (inputs_.plain && has_fields)
    throw formats::OptionError("plain text has no fields",
                               formats::Restatement{"choose --plain or --field, not both"});
  request_.needs_ids = request_.needs_ids && inputs_.id_field.empty();

  std::vector<RecordBlock::File> files = ExpandFolders(inputs_, !has_fields);
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const RecordBlock::File& file : files) paths.push_back(file.path);
  const std::vector<Overlap> overlaps = Overlaps(paths, inputs_.shard);
  for (size_t i = 0; i < files.size() && overlaps[i].bytes.end > 0; ++i) {
    struct stat status {};
    const bool exists = (paths[i] == io::kStandardStream ? fstat(STDIN_FILENO, &status)
                                                         : stat(paths[i].c_str(), &status)) == 0;
    if (exists && !S_ISREG(status.st_mode)) bytes_in_all_.reset();
    const Interval bytes = overlaps[i].Of(status.st_size);
    sources_.push_back(
        {std::move(files[i]), overlaps[i], static_cast<double>(bytes.end - bytes.begin)});
    if (bytes_in_all_) *bytes_in_all_ += sources_.back().bytes;
  }
}

LineReader* RecordReader::OnlyFile() {
  if (inputs_.paths.size() != 1 || IsFolder(inputs_.paths[0]) || inputs_.plain ||
      !inputs_.fields.empty() || !request_.value_fields.empty()) {
    return nullptr;
  }
  return &only_file_.emplace(InputPart{inputs_.paths[0]}, *context_, request_.block_bytes,
                             request_.block_lines, inputs_.encoding);
}

bool RecordReader::Next(RecordBlock& block) {
  block.rows.clear();
  block.files.clear();
  block.unreadable.reset();
  while (next_ < sources_.size()) {
    const Source& source = sources_[next_];
    if (!(source.file.id.empty() ? NextOfFile(block) : NextFiles(block))) continue;
    const double of_file = file_ ? block.lines.fraction.value_or(0) * source.bytes : 0;
    block.lines.fraction.reset();
    if (bytes_in_all_ > 0) block.lines.fraction = (bytes_done_ + of_file) / *bytes_in_all_;
    block.opens_inputs = false;
    if (!block.unreadable) RequireFirstLayout(block, source.file.path);
    return true;
  }
  return false;
}

// Moves on to the next source once this file has ended or failed.
bool RecordReader::NextOfFile(RecordBlock& block) {
  const Source& source = sources_[next_];
  const bool is_passed = source.overlap.bytes.empty();
  const auto skip = [&](const std::exception& error) {
    if (!inputs_.errors.skips()) throw;
    if (is_passed) return;
    block.layout = std::make_shared<RecordLayout>();
    block.lines.text.clear();
    block.unreadable.emplace(error);
  };
  try {
    if (!file_ && (!is_passed || request_.needs_ids)) {
      file_.emplace(source.file.path, *context_, source.overlap, inputs_, request_,
                    std::exchange(only_file_, std::nullopt));
    }
    if (file_ && file_->Next(block)) {
      block.records_before += records_;
      return true;
    }
  } catch (const io::IoError& error) {
    skip(error);
  } catch (const DataError& error) {
    skip(error);
  }
  records_ += file_ ? file_->records() : 0;
  file_.reset();
  bytes_done_ += source.bytes;
  ++next_;
  return block.unreadable.has_value();
}

// A file that is one record goes to the shard that has its first byte.
bool RecordReader::NextFiles(RecordBlock& block) {
  block.layout = std::make_shared<RecordLayout>(RecordLayout{RecordLayout::Kind::kFiles});
  block.lines.text.clear();
  for (; next_ < sources_.size() && !sources_[next_].file.id.empty() &&
         block.files.size() < kBlockFiles;
       ++next_) {
    if (sources_[next_].overlap.has_start()) block.files.push_back(sources_[next_].file);
    bytes_done_ += sources_[next_].bytes;
  }
  return !block.files.empty();
}

void RecordReader::RequireFirstLayout(RecordBlock& block, const std::string& path) {
  if (!first_layout_) {
    first_layout_ = block.layout;
    block.opens_inputs = sources_.front().overlap.has_start();
  }
  const RecordLayout& first = *first_layout_;
  const RecordLayout& layout = *block.layout;
  if (request_.needs_one_layout && &layout != &first &&
      (layout.kind != first.kind || layout.header.separator != first.header.separator ||
       layout.header.names != first.header.names)) {
    throw DataError(io::DisplayName(path),
                    "its format or its columns are not those of the first input, so their records "
                    "cannot share an output");
  }
}

}  // namespace latent::data
