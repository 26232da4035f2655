#include "lib/hmm/files/text_window.h"

#include <algorithm>
#include <cstring>

#include "formats/limits.h"

namespace latent::hmm {
namespace {

constexpr size_t kBufferSize = 64 << 10;
constexpr size_t kMaxKept = 2 * formats::kMaxNameBytes;  // A name and some spaces.
static_assert(kBufferSize > kMaxKept);

}  // namespace

TextWindow::TextWindow(io::Input& input) : input_(&input), buffer_(kBufferSize) {}

bool TextWindow::IsOverlong() const { return text_.size() > kMaxKept; }

bool TextWindow::Refill() {
  const size_t kept = text_.size();
  if (kept > 0) std::memmove(buffer_.data(), text_.data(), kept);
  size_t size = kept + input_->ReadSome({buffer_.data() + kept,
                                         std::min<uint64_t>(kBufferSize - kept, unread_)});
  unread_ -= size - kept;
  if (size == kept && size > 0) buffer_[size++] = '\n';
  text_ = {buffer_.data(), size};
  return size > 0;
}

void TextWindow::KeepOnly(data::Interval part) {
  const uint64_t read = text_.size();
  if (part.begin > read) input_->Discard(part.begin - read);
  text_ = text_.substr(std::min(part.begin, read), part.end - part.begin);
  unread_ = part.end - part.begin - text_.size();
}

std::optional<SequenceSource::Stop> TextWindow::Continue(const SymbolCoder& coder, SymbolSink& sink,
                                                         bool may_wait) {
  if (IsOverlong()) {
    // If this returns, the sequence is being skipped, and only its end remains to be found.
    sink.Put(coder.RefuseSymbol(text_), "?");
    text_ = text_.substr(0, 1);
  }
  if (!may_wait && !Ready()) return SequenceSource::Stop::kWouldWait;
  if (!Refill()) return SequenceSource::Stop::kSequenceEnd;
  return std::nullopt;
}

}  // namespace latent::hmm
