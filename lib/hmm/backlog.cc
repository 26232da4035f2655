#include "lib/hmm/backlog.h"

#include "formats/bytes.h"

namespace latent::hmm {

template <class T>
void SpooledStack::Push(const std::vector<T>& items) {
  constexpr size_t kBytesInMemory = 8 << 20;
  if (!spool_) spool_.emplace(kBytesInMemory);
  const uint64_t count = items.size();
  spool_->Append(formats::AsBytes(std::span(items)));
  spool_->Append(formats::AsBytes(std::span(&count, 1)));
  top_ = spool_->size();
}

template <class T>
void SpooledStack::Pop(std::vector<T>& items) {
  const auto take = [this](void* destination, size_t size) {
    top_ -= size;
    spool_->ReadAt(top_, {static_cast<char*>(destination), size});
  };
  uint64_t count = 0;
  take(&count, sizeof(count));
  items.resize(count);
  take(items.data(), count * sizeof(T));
  if (empty()) spool_.reset();
}

void Backlog::Append(const Scores& entry, std::span<const Symbol> symbols) {
  if (!symbols_.empty() && symbols_.size() + symbols.size() > block_length_) {
    earlier_blocks_.Push(entry_);
    earlier_blocks_.Push(symbols_);
    symbols_.clear();
  }
  if (symbols_.empty()) entry_ = entry;
  symbols_.insert(symbols_.end(), symbols.begin(), symbols.end());
}

// Paths are found from the last block to the first, and wanted in the opposite order.
void Backlog::Settle(State last, Trellis& trellis, formats::SequenceWriter& writer) {
  if (symbols_.empty()) return;
  SpooledStack later_paths;
  last = TraceBlock(last, trellis);
  while (!earlier_blocks_.empty()) {
    later_paths.Push(path_);
    earlier_blocks_.Pop(symbols_);
    earlier_blocks_.Pop(entry_);
    last = TraceBlock(last, trellis);
  }
  symbols_.clear();

  writer.Append(std::span(path_).subspan(1));
  while (!later_paths.empty()) {
    later_paths.Pop(path_);
    writer.Append(std::span(path_).subspan(1));
  }
}

// Returns the last state of the block before, if there is one.
State Backlog::TraceBlock(State last, Trellis& trellis) {
  trellis.Fill(entry_, symbols_);
  path_.resize(symbols_.size() + 1);
  path_.back() = last;
  trellis.TraceBack(0, path_);
  return path_.front();
}

}  // namespace latent::hmm
