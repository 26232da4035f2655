#include "lib/data/record_reader.h"

#include <algorithm>
#include <utility>

#include "formats/text.h"
#include "lib/data/wiki_file.h"

namespace latent::data {
namespace {

// New rows for the records of Parquet are JSON.
bool CanShareOutput(const RecordLayout& a, const RecordLayout& b, const RecordRequest& request) {
  const auto kind_of = [&](const RecordLayout& layout) {
    return layout.parquet && !request.passes_records_on ? RecordLayout::Kind::kJson : layout.kind;
  };
  if (kind_of(a) != kind_of(b)) return false;
  if (kind_of(a) == RecordLayout::Kind::kParquet) return a.parquet->HasSchemaOf(*b.parquet);
  return a.header.separator == b.header.separator && a.header.names == b.header.names;
}

// In JSON Lines, these are the keys of the first record.
std::vector<std::string> FieldNames(const RecordBlock& block) {
  std::vector<std::string> names = block.layout->header.names;
  if (block.layout->parquet) {
    for (const ParquetLeaf& leaf : block.layout->parquet->leaves) names.push_back(leaf.name);
  }
  for (std::string_view rest = block.lines.text; names.empty() && !rest.empty();)
    names = formats::JsonKeys(formats::TakeLine(rest));
  return names;
}

}  // namespace

RecordReader::RecordReader(RecordInputs inputs, io::Context& context, RecordRequest request)
    : context_(&context),
      inputs_(std::move(inputs)),
      request_(std::move(request)),
      has_fields_(!RequiredFields(inputs_, request_).empty()),
      list_(ListInputs(inputs_.paths, inputs_.errors, inputs_.shard, context)) {
  request_.needs_ids = request_.needs_ids && inputs_.id_field.empty();
  std::erase_if(list_.files, [](const InputFile& file) { return file.overlap.bytes.end == 0; });
}

LineReader* RecordReader::OnlyFile() {
  if (inputs_.paths.size() != 1 || IsFolder(inputs_.paths[0]) || inputs_.plain || has_fields_)
    return nullptr;
  const std::string& path = inputs_.paths[0];
  io::Input input = OpenWithoutFields(path, *context_);
  if (!IsWikiDump(input)) {
    return &only_file_.emplace(std::move(input), InputPart{path}, request_.block_bytes,
                               request_.block_lines, inputs_.encoding);
  }
  if (list_.files.empty()) return nullptr;
  file_ = OpenWikiDump(std::move(input), TextPart(path, *context_, list_.files[0].overlap).text,
                       /*has_fields=*/false, request_);
  return nullptr;
}

bool RecordReader::Next(RecordBlock& block) {
  block.rows.clear();
  block.files.clear();
  block.decode = nullptr;
  block.unreadable.reset();
  while (next_ < list_.files.size()) {
    const InputFile& source = list_.files[next_];
    if (!(IsOneRecord(source) ? NextFiles(block) : NextOfFile(block))) continue;
    const double of_file = file_ ? block.lines.fraction.value_or(0) * source.bytes : 0;
    block.lines.fraction.reset();
    if (list_.bytes > 0) block.lines.fraction = (bytes_done_ + of_file) / *list_.bytes;
    block.opens_inputs = false;
    if (!block.unreadable) RequireFirstLayout(block, source.path);
    return true;
  }
  return false;
}

// Moves on to the next source once this file has ended or failed.
bool RecordReader::NextOfFile(RecordBlock& block) {
  const InputFile& source = list_.files[next_];
  const bool is_passed = source.overlap.bytes.empty();
  const auto skip = [&](const std::exception& error) {
    if (!inputs_.errors.skips() || !request_.may_skip_files) throw;
    if (is_passed) return;
    block.layout = std::make_shared<RecordLayout>();
    block.lines.text.clear();
    block.unreadable.emplace(error);
  };
  try {
    if (!file_ && (!is_passed || request_.needs_ids)) {
      file_ = OpenRecordFile(source.path, *context_, source.overlap, inputs_, request_,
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
  constexpr size_t kBlockFiles = 32;
  block.layout = std::make_shared<RecordLayout>(RecordLayout{RecordLayout::Kind::kFiles});
  block.lines.text.clear();
  for (; next_ < list_.files.size() && block.files.size() < kBlockFiles; ++next_) {
    const InputFile& file = list_.files[next_];
    if (!IsOneRecord(file)) break;
    // With several inputs, ids must tell the folders apart.
    const bool needs_path = inputs_.paths.size() > 1 || file.name.empty();
    if (file.overlap.has_start())
      block.files.push_back({file.path, needs_path ? file.path : file.name});
    bytes_done_ += file.bytes;
  }
  return !block.files.empty();
}

void RecordReader::AddOtherFields(const RecordBlock& block, const std::string& path) {
  const std::vector<std::string> named = RequiredFields(inputs_, request_);
  const formats::TableHeader& header = block.layout->header;
  const bool is_table = block.layout->kind == RecordLayout::Kind::kTable;
  InFile(io::DisplayName(path), [&] {
    for (const std::string& name : FieldNames(block)) {
      const auto is_same = [&](const std::string& other) {
        return is_table ? header.Find(name) == header.Find(other) : name == other;
      };
      if (std::ranges::none_of(named, is_same)) request_.value_fields.push_back(name);
    }
  });
}

void RecordReader::RequireFirstLayout(RecordBlock& block, const std::string& path) {
  if (!first_layout_) {
    first_layout_ = block.layout;
    block.opens_inputs = list_.files.front().overlap.has_start();
    if (request_.takes_other_fields) AddOtherFields(block, path);
  }
  const RecordLayout& first = *first_layout_;
  const RecordLayout& layout = *block.layout;
  if (request_.needs_one_layout && &layout != &first && !CanShareOutput(first, layout, request_)) {
    throw DataError(io::DisplayName(path),
                    "its format or its columns are not those of the first input, so their records "
                    "cannot share an output");
  }
}

}  // namespace latent::data
