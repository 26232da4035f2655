#include "lib/lda/files/matrix_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <utility>
#include <vector>

#include "formats/limits.h"
#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/data/file_format.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

constexpr size_t kBlockBytes = 256 << 10;  // The text and its entries stay in a core's cache.

struct Job {
  data::LineBlock block;
  std::vector<formats::MatrixEntry> entries;
  size_t listed = 0;
  size_t own = 0;  // Of those.
};

}  // namespace

bool IsMatrix(const std::string& path, data::LineReader& lines) {
  constexpr size_t kMaxLines = 64;
  if (data::FormatOfName(path) == data::FileFormat::kMatrixMarket) return true;
  // The writer of a pipe may be waiting for the answer to an empty document.
  if (formats::Trimmed(lines.PeekLines(1)).empty() && !std::filesystem::is_regular_file(path)) {
    return false;
  }
  std::optional<bool> answer;
  for (size_t count = 1; !answer && count <= kMaxLines; ++count) {
    answer = formats::OpensLikeAMatrix(lines.PeekLines(count));
  }
  return answer.value_or(false);
}

void RequireProse(const data::RecordBlock& block, const data::RecordInputs& inputs) {
  if (inputs.plain || block.layout->kind != data::RecordLayout::Kind::kLines ||
      block.layout->is_converted)
    return;
  const data::LineBlock& lines = block.lines;
  if (lines.opens_file && formats::OpensLikeAMatrix(lines.text).value_or(false)) {
    throw data::DataError(lines.file, "this is a matrix of counts, not text",
                          "to read it as text, add --plain");
  }
  constexpr std::string_view kBanner = "\n%%MatrixMarket matrix ";
  if (lines.text.starts_with(kBanner.substr(1)) ||
      memmem(lines.text.data(), lines.text.size(), kBanner.data(), kBanner.size()) != nullptr) {
    throw data::DataError(lines.file, 1,
                          "not a Matrix Market file, but a later line is the banner of one",
                          "remove what is above that, or add --plain");
  }
}

MatrixReader::MatrixReader(const std::string& path, data::Context& context, bool transpose,
                           std::optional<data::LineReader> peeked)
    : context_(&context),
      name_(io::DisplayName(path)),
      layout_{.path = path, .transpose = transpose},
      lines_(peeked ? *std::move(peeked) : data::LineReader({path}, context, kBlockBytes)) {
  lines_.SetBlockLimits(kBlockBytes);
  formats::MatrixHeaderParser parser;
  std::string_view rest;
  layout_.header = data::InFile(name_, [&] {
    while (!parser.Feed(rest) && lines_.Next(after_header_)) rest = after_header_.text;
    return parser.Finish();
  });
  layout_.header_bytes = lines_.position() - rest.size();
  after_header_.text = std::string(rest);
  after_header_.lines_read_before = parser.lines();

  const uint64_t backing = terms() <= formats::kMaxTerms ? formats::BytesToBack(terms()) : 0;
  for (data::LineBlock more; lines_.position() < backing && lines_.Next(more);) {
    after_header_.text += more.text;
  }
  bytes_seen_ = lines_.position();
  kept_.end = documents();
}

void MatrixReader::KeepShard(data::Shard shard, Access access) {
  if (shard.is_whole()) return;
  data::RequireSplittable(layout_.path);
  kept_ = shard.Of(documents());
  if (access == Access::kScan) return;
  if (const auto part = SeekMatrixPart(layout_, shard, context())) {
    lines_ = data::LineReader({data::InputPart{layout_.path, part->text, 1.0 / shard.count}},
                              context(), kBlockBytes);
    after_header_ = {};
    kept_ = part->documents;
    sought_ = true;
  }
}

void MatrixReader::RequireAllEntries() const {
  if (!sought_ || CountEntryLines(layout_, context()) == header().entries) return;
  // Indented entries may make up the difference.
  MatrixReader(layout_.path, context()).Read({});
}

void MatrixReader::RequireTermsWithinLimit(uint64_t known) const {
  data::InFile(name_, [&] {
    formats::RequireWithinLimit(terms(), "terms", formats::kMaxTerms);
    formats::RequireBacked(terms(), "terms", bytes_seen_ + known);
  });
}

// Where the entries of an array belong depends on all those before them.
void MatrixReader::Read(const Consumer& consumer) {
  formats::MatrixAssembler assembler(header());
  std::vector<Job> jobs(parallel::PipelineDepth(context().pool()));
  uint64_t done = 0;
  const auto read = [&](size_t slot) {
    if (after_header_.text.empty()) return lines_.Next(jobs[slot].block);
    jobs[slot].block = std::exchange(after_header_, {});
    return true;
  };
  const auto prepare = [&](size_t slot) {
    jobs[slot].own = KeepOwn(jobs[slot].entries, assembler);
    consumer.prepare(slot, jobs[slot].entries);
  };
  const auto parse = [&](size_t slot, int /*worker*/) {
    Job& job = jobs[slot];
    data::InBlock(job.block, 0,
                  [&] { formats::ParseMatrixEntries(job.block.text, header(), job.entries); });
    job.listed = job.entries.size();
    if (!header().is_array) prepare(slot);
  };
  const auto deliver = [&](size_t slot) {
    Job& job = jobs[slot];
    data::InFile(name_, [&] { assembler.Count(job.listed); });
    if (header().is_array) {
      assembler.Position(job.entries);
      prepare(slot);
    }
    entries_seen_ += job.own;
    consumer.consume(slot, job.entries);
    context().observer().Advance({.phase = "reading",
                                  .done = done += job.listed,
                                  .unit = "entries",
                                  .fraction = job.block.fraction});
  };
  parallel::RunSlots(context().pool(), {.read = read, .work = parse, .write = deliver});
  if (!sought_) data::InFile(name_, [&] { assembler.Finish(); });
}

// Turns the entries that a block lists into those of the kept documents, with these as rows.
// Returns how many of the listed ones were theirs.
size_t MatrixReader::KeepOwn(std::vector<formats::MatrixEntry>& entries,
                             const formats::MatrixAssembler& assembler) const {
  const auto is_foreign = [this](const formats::MatrixEntry& entry) {
    return !kept_.Holds(layout_.DocumentOf(entry));
  };
  const bool keeps_all = kept_.begin == 0 && kept_.end == documents();
  const size_t foreign = keeps_all ? 0 : std::count_if(entries.begin(), entries.end(), is_foreign);
  if (sought_ && foreign > 0) {
    const auto stray = std::find_if(entries.begin(), entries.end(), is_foreign);
    throw StrayEntry(name_, fmt::format("an entry of document {} is out of order, so shards cannot "
                                        "seek; sort the file, or compress it to have them scan",
                                        layout_.DocumentOf(*stray) + 1));
  }
  const size_t own = entries.size() - foreign;
  assembler.Complete(entries);
  if (!keeps_all) std::erase_if(entries, is_foreign);
  if (!transposed()) return own;
  for (formats::MatrixEntry& entry : entries) std::swap(entry.row, entry.column);
  return own;
}

}  // namespace latent::lda
