#include "lib/io/read_ahead.h"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "lib/parallel/span.h"

namespace latent::io {
namespace {

namespace span = parallel::span;

class ReadAheadSource final : public Source {
 public:
  explicit ReadAheadSource(std::unique_ptr<Source> source) : source_(std::move(source)) {
    for (Chunk& chunk : chunks_) chunk.depth = span::Now();
    thread_ = std::jthread([this](const std::stop_token& stop) { Fill(stop); });
  }

  size_t Read(std::span<char> buffer) override {
    while (current_ == nullptr || (current_->unread.empty() && !current_->is_last)) {
      if (current_ != nullptr) Pass(*current_);
      current_ = Await(taken_++, /*is_filled=*/true, {});
    }
    if (current_->unread.empty() && current_->error) std::rethrow_exception(current_->error);
    const size_t count = current_->unread.copy(buffer.data(), buffer.size());
    current_->unread.remove_prefix(count);
    return count;
  }

  bool Ready() override { return true; }

 private:
  static constexpr size_t kChunks = 3;
  static constexpr size_t kChunkBytes = 2 << 20;

  struct Chunk {
    std::unique_ptr<char[]> bytes = std::make_unique_for_overwrite<char[]>(kChunkBytes);
    std::string_view unread;
    bool is_filled = false;  // Says which thread has the chunk.
    bool is_last = false;
    std::exception_ptr error;
    span::Depth depth = 0;  // At which one thread passed it to the other.
  };

  void Pass(Chunk& chunk) {
    const std::lock_guard lock(mutex_);
    chunk.depth = span::Now();
    chunk.is_filled = !chunk.is_filled;
    passed_.notify_one();
  }

  // Null if it is told to stop.
  Chunk* Await(size_t turn, bool is_filled, const std::stop_token& stop) {
    Chunk& chunk = chunks_[turn % kChunks];
    const span::Depth own = span::Now();
    std::unique_lock lock(mutex_);
    passed_.wait(lock, stop, [&] { return chunk.is_filled == is_filled; });
    span::ResumeAt(std::max(own, chunk.depth));
    return stop.stop_requested() ? nullptr : &chunk;
  }

  void Fill(const std::stop_token& stop) {
    for (size_t turn = 0; Chunk* next = Await(turn, /*is_filled=*/false, stop); ++turn) {
      Chunk& chunk = *next;
      size_t size = 0;
      try {
        for (size_t count = 1; size < kChunkBytes && count > 0; size += count)
          count = source_->Read({&chunk.bytes[size], kChunkBytes - size});
      } catch (...) {
        chunk.error = std::current_exception();
      }
      chunk.unread = {chunk.bytes.get(), size};
      chunk.is_last = size < kChunkBytes;
      Pass(chunk);
      if (size < kChunkBytes) return;
    }
  }

  std::unique_ptr<Source> source_;
  std::array<Chunk, kChunks> chunks_;
  std::mutex mutex_;
  std::condition_variable_any passed_;
  Chunk* current_ = nullptr;
  size_t taken_ = 0;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<Source> ReadAhead(std::unique_ptr<Source> source) {
  return std::make_unique<ReadAheadSource>(std::move(source));
}

}  // namespace latent::io
