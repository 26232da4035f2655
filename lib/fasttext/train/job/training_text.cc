#include "lib/fasttext/train/job/training_text.h"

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

TrainingText::TrainingText(const std::string& temp_dir, Options options)
    : options_(options), spool_(temp_dir), runs_(options.shuffle_seed ? 0 : 1) {}

void TrainingText::Append(std::string_view text) {
  // Growing to a whole run by doubling would touch twice the memory.
  if (options_.shuffle_seed && pending_.size() > options_.run_bytes / 32)
    pending_.reserve(options_.run_bytes + options_.run_bytes / 32);
  pending_ += text;
  std::string_view rest = pending_;
  for (size_t size = 0; (size = CompleteBytes(rest)) > 0; rest.remove_prefix(size))
    Store(rest.substr(0, size));
  pending_.erase(0, pending_.size() - rest.size());
}

void TrainingText::Finish() {
  const std::string rest = std::exchange(pending_, {});
  if (runs_ == 0) return StoreShuffledRun(rest, 1 + rest.size() / ExampleBlock::kBytes);
  if (!rest.empty()) Store(rest);
}

size_t TrainingText::BlocksAtOnce(size_t threads) const {
  constexpr uint64_t kBytesPerThread = 4 * ExampleBlock::kBytes;
  return threads * std::max<size_t>(kBytesPerThread * blocks() / (bytes() + 1), 1);
}

// The size of the run or block that opens the text, or 0 if its end has yet to come. It ends with
// the line that fills it.
size_t TrainingText::CompleteBytes(std::string_view text) const {
  const size_t full = options_.shuffle_seed ? options_.run_bytes : ExampleBlock::kBytes;
  const size_t overfull = options_.cuts_lines ? 2 * full : SIZE_MAX;
  size_t last = text.substr(0, overfull).find('\n', full - 1);
  if (last == text.npos && overfull < text.size())
    last = std::find_if(text.begin() + overfull, text.end(), IsSeparator) - text.begin();
  return last < text.size() ? last + 1 : 0;
}

void TrainingText::Store(std::string_view piece) {
  if (options_.shuffle_seed) return StoreShuffledRun(piece, kShuffledBlocks);
  spool_.StartBlock();
  spool_.Append(piece);
}

void TrainingText::Read(size_t block, std::string& text) const {
  text.clear();
  for (size_t run = 0; run < runs_; ++run) spool_.ReadOnto(run * blocks() + block, text);
  if (runs_ == 1) return;
  const std::string slices = std::exchange(text, {});
  for (const std::string_view line : ShuffledLines(slices, *options_.shuffle_seed - 1 - block))
    text += line;
}

void TrainingText::StoreShuffledRun(std::string_view run, size_t blocks) {
  constexpr size_t kAhead = 8;
  const std::vector<std::string_view> lines = ShuffledLines(run, *options_.shuffle_seed + runs_++);
  for (size_t block = 0, line = 0; block < blocks; ++block) {
    spool_.StartBlock();
    for (; line < (block + 1) * lines.size() / blocks; ++line) {
      __builtin_prefetch(lines[std::min(line + kAhead, lines.size() - 1)].data());
      spool_.Append(lines[line]);
    }
  }
}

}  // namespace latent::fasttext
