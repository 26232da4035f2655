#include "lib/data/matrix_reader.h"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "formats/topic_model.h"
#include "lib/data/data_error.h"
#include "lib/parallel/pipeline.h"

namespace latent::data {
namespace {

constexpr size_t kBlockBytes = 256 << 10;  // The text and its entries stay in a core's cache.

struct Job {
  LineBlock block;
  std::vector<formats::MatrixEntry> entries;
};

}  // namespace

MatrixReader::MatrixReader(const std::string& path, bool transpose)
    : name_(io::DisplayName(path)), transpose_(transpose), lines_({path}, kBlockBytes) {
  ReadHeader();
}

MatrixReader::MatrixReader(LineReader lines, LineBlock first, bool transpose)
    : name_(first.file),
      transpose_(transpose),
      lines_(std::move(lines)),
      after_header_(std::move(first)) {
  ReadHeader();
}

void MatrixReader::ReadHeader() {
  formats::MatrixHeaderParser parser;
  std::string_view rest = after_header_.text;
  header_ = InFile(name_, [&] {
    while (!parser.Feed(rest) && lines_.Next(after_header_)) rest = after_header_.text;
    return parser.Finish();
  });
  after_header_.text = std::string(rest);
  after_header_.first_line = parser.lines() + 1;
}

void MatrixReader::RequireTermsWithinLimit() const {
  if (terms() <= formats::kMostTerms) return;
  throw DataError(
      name_, fmt::format("{} terms are more than the limit of {}", terms(), formats::kMostTerms));
}

void MatrixReader::Read(parallel::ThreadPool& pool, Observer& observer, const Consumer& consume) {
  formats::MatrixAssembler assembler(header_);
  uint64_t done = 0;
  const auto read = [&](Job& job) {
    if (after_header_.text.empty()) return lines_.Next(job.block);
    job.block = std::exchange(after_header_, {});
    return true;
  };
  const auto parse = [&](Job& job, int /*worker*/) {
    const auto entries = [&] { formats::ParseMatrixEntries(job.block.text, header_, job.entries); };
    InFile(name_, entries, job.block.first_line);
  };
  const auto deliver = [&](Job& job) {
    done += job.entries.size();
    InFile(name_, [&] { assembler.Complete(job.entries); });
    if (transpose_) {
      for (formats::MatrixEntry& entry : job.entries) std::swap(entry.row, entry.column);
    }
    consume(job.entries);
    observer.Advance(
        {.phase = "reading", .done = done, .unit = "entries", .fraction = job.block.fraction});
  };
  parallel::RunPipeline<Job>(pool, {.read = read, .work = parse, .write = deliver});
  InFile(name_, [&] { assembler.Finish(); });
}

}  // namespace latent::data
