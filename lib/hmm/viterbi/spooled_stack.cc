#include "lib/hmm/viterbi/spooled_stack.h"

#include <cstring>

#include "formats/bytes.h"
#include "formats/hmm/sequences/packed_values.h"

namespace latent::hmm {
namespace {

// This trailer follows the bytes of each array.
struct Footer {
  uint64_t count;
  uint64_t bytes;
};

}  // namespace

void SpooledStack::Push(std::span<const uint32_t> values) {
  bytes_.clear();
  formats::PackValues(values, bytes_);
  PushBytes(values.size());
}

void SpooledStack::Pop(std::vector<uint32_t>& values) {
  const size_t count = PopBytes();
  formats::ByteReader reader(bytes_);
  formats::UnpackValues(reader, count, values);
}

void SpooledStack::Push(const Scores& scores) {
  bytes_ = formats::AsBytes(std::span(scores));
  PushBytes(scores.size());
}

void SpooledStack::Pop(Scores& scores) {
  scores.resize(PopBytes());
  std::memcpy(scores.data(), bytes_.data(), bytes_.size());
}

void SpooledStack::PushBytes(size_t count) {
  if (!spool_) spool_.emplace(kBytesInMemory, temp_dir_);
  formats::AppendField(bytes_, Footer{count, bytes_.size()});
  spool_->Append(bytes_);
}

size_t SpooledStack::PopBytes() {
  io::Spool& spool = spool_.value();
  Footer footer{};
  spool.ReadArrayAt(spool.size() - sizeof(footer), std::span(&footer, 1));
  const uint64_t start = spool.size() - sizeof(footer) - footer.bytes;
  bytes_.resize(footer.bytes);
  spool.ReadAt(start, bytes_);
  start == 0 ? Clear() : spool.Truncate(start);
  return footer.count;
}

}  // namespace latent::hmm
