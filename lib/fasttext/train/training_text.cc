#include "lib/fasttext/train/training_text.h"

#include <utility>
#include <vector>

#include "lib/fasttext/examples.h"
#include "lib/fasttext/random.h"
#include "lib/simd/random.h"

namespace latent::fasttext {
namespace {

constexpr size_t kShuffledBlocks = 4096;

// Each line keeps its line feed.
std::vector<std::string_view> ShuffledLines(std::string_view text, uint64_t seed) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size())) {
    lines.push_back(text.substr(0, text.find('\n') + 1));
  }
  Random(static_cast<int64_t>(simd::Random(0).At(seed))).Shuffle(std::span(lines));
  return lines;
}

}  // namespace

TrainingText::TrainingText(const std::string& temp_dir, std::optional<uint64_t> shuffle_seed,
                           size_t run_bytes)
    : shuffle_seed_(shuffle_seed),
      run_bytes_(run_bytes),
      spool_(temp_dir),
      runs_(shuffle_seed ? 0 : 1) {}

void TrainingText::Append(std::string_view text) {
  if (shuffle_seed_) {
    open_run_ += text;
    // A run ends with the line that fills it, however the text was cut on its way here.
    while (open_run_.size() >= run_bytes_) {
      const size_t size = open_run_.find('\n', run_bytes_ - 1) + 1;
      StoreShuffledRun({open_run_.data(), size}, kShuffledBlocks);
      open_run_.erase(0, size);
    }
  } else {
    spool_.StartBlock();
    spool_.Append(text);
  }
}

void TrainingText::Finish() {
  const std::string run = std::exchange(open_run_, {});
  if (runs_ == 0) return StoreShuffledRun(run, 1 + run.size() / ExampleBlock::kBytes);
  if (!run.empty()) StoreShuffledRun(run, kShuffledBlocks);
}

void TrainingText::Read(size_t block, std::string& text) const {
  text.clear();
  for (size_t run = 0; run < runs_; ++run) spool_.ReadOnto(run * blocks() + block, text);
  if (runs_ == 1) return;
  const std::string slices = std::exchange(text, {});
  for (const std::string_view line : ShuffledLines(slices, *shuffle_seed_ - 1 - block))
    text += line;
}

void TrainingText::StoreShuffledRun(std::string_view run, size_t blocks) {
  const std::vector<std::string_view> lines = ShuffledLines(run, *shuffle_seed_ + runs_++);
  for (size_t block = 0, line = 0; block < blocks; ++block) {
    spool_.StartBlock();
    while (line < (block + 1) * lines.size() / blocks) spool_.Append(lines[line++]);
  }
}

}  // namespace latent::fasttext
