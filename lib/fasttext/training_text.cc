#include "lib/fasttext/training_text.h"

#include "lib/data/incidents.h"
#include "lib/data/line_reader.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {
namespace {

constexpr size_t kBlockBytes = 64 << 10;
constexpr size_t kMemoryBytes = 64 << 20;

struct Job {
  data::LineBlock block;
  std::vector<Token> tokens;
  data::Incidents invalid_utf8;
};

}  // namespace

TrainingText::TrainingText(const std::string& path, Vocabulary& vocabulary,
                           parallel::ThreadPool& pool, data::Observer& observer)
    : spool_(kMemoryBytes) {
  data::LineReader reader({path}, kBlockBytes);
  uint64_t lines = 0;
  data::Incidents invalid_utf8;
  const auto read = [&](Job& job) { return reader.Next(job.block); };
  const auto tokenize = [](Job& job, int /*worker*/) {
    job.invalid_utf8 = data::FindInvalidUtf8(job.block);
    job.tokens.clear();
    ForEachToken(job.block.text, [&](const Token& token) { job.tokens.push_back(token); });
  };
  const auto keep = [&](Job& job) {
    vocabulary.Count(job.tokens);
    invalid_utf8.Merge(job.invalid_utf8);
    spool_.Append(job.block.text);
    starts_.push_back(spool_.size());
    observer.Advance({"reading", lines += job.block.lines, "lines", job.block.fraction});
  };
  parallel::RunPipeline<Job>(pool, {read, tokenize, keep});
  invalid_utf8.Report(observer, data::kInvalidUtf8Summary);
}

void TrainingText::Read(size_t block, std::string& lines) const {
  lines.resize(starts_[block + 1] - starts_[block]);
  spool_.ReadAt(starts_[block], lines);
}

}  // namespace latent::fasttext
