#include "lib/fasttext/train/training_text.h"

#include <utility>

#include "lib/fasttext/random.h"
#include "lib/simd/random.h"

namespace latent::fasttext {
namespace {

constexpr size_t kMemoryBytes = 64 << 20;
constexpr size_t kShuffledBlocks = 4096;

// Each with its line feed.
std::vector<std::string_view> ShuffledLines(std::string_view text, uint64_t seed) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size())) {
    lines.push_back(text.substr(0, text.find('\n') + 1));
  }
  Random(static_cast<int64_t>(simd::Random(0).At(seed))).Shuffle(std::span(lines));
  return lines;
}

}  // namespace

std::string_view TakePiece(std::string_view& text, size_t bytes) {
  const char* end =
      std::find_if(text.begin() + std::min(bytes, text.size()), text.end(), IsSeparator);
  const std::string_view piece(text.begin(), end);
  text.remove_prefix(piece.size());
  return piece;
}

TrainingText::TrainingText(std::optional<uint64_t> shuffle_seed, size_t run_bytes)
    : shuffle_seed_(shuffle_seed), run_bytes_(run_bytes), spool_(kMemoryBytes) {
  if (!shuffle_seed_) runs_.push_back({0});
}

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
    spool_.Append(text);
    runs_.front().push_back(spool_.size());
  }
}

void TrainingText::Finish() {
  const std::string run = std::exchange(open_run_, {});
  if (runs_.empty()) return StoreShuffledRun(run, 1 + run.size() / kBlockBytes);
  if (!run.empty()) StoreShuffledRun(run, kShuffledBlocks);
}

void TrainingText::Read(size_t block, std::string& text) const {
  text.clear();
  for (const std::vector<uint64_t>& starts : runs_) {
    const size_t size = starts[block + 1] - starts[block];
    text.resize(text.size() + size);
    spool_.ReadAt(starts[block], std::span(text).last(size));
  }
  if (runs_.size() == 1) return;
  const std::string slices = std::exchange(text, {});
  for (const std::string_view line : ShuffledLines(slices, *shuffle_seed_ - 1 - block))
    text += line;
}

void TrainingText::StoreShuffledRun(std::string_view run, size_t blocks) {
  const std::vector<std::string_view> lines = ShuffledLines(run, *shuffle_seed_ + runs_.size());
  std::vector<uint64_t>& starts = runs_.emplace_back(1, spool_.size());
  std::string slice;
  for (size_t block = 0, line = 0; block < blocks; ++block) {
    slice.clear();
    while (line < (block + 1) * lines.size() / blocks) slice += lines[line++];
    spool_.Append(slice);
    starts.push_back(spool_.size());
  }
}

}  // namespace latent::fasttext
