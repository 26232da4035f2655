#include "lib/hmm/files/text_window.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "formats/limits.h"

namespace latent::hmm {
namespace {

constexpr size_t kMaxKept = 2 * formats::kMaxNameBytes;  // A name and some spaces.
static_assert(TextWindow::kSize > kMaxKept);

std::string_view WholeLines(std::string_view text) { return text.substr(0, text.rfind('\n') + 1); }

}  // namespace

bool TextWindow::IsOverlong() const { return text_.size() > kMaxKept; }

bool TextWindow::Extend() {
  const size_t kept = text_.size();
  if (has_ended_ || kept >= kSize) return false;
  if (kept > 0) std::memmove(buffer_.data(), text_.data(), kept);
  text_ = {buffer_.data(), kept};
  size_t count = input_->ReadSome({buffer_.data() + kept, std::min(kSize - kept, end_ - read_)});
  has_ended_ = count == 0;
  if (has_ended_ && is_inside_line_) {
    buffer_[kept + count++] = '\n';
    end_ = read_;
  }
  read_ += count;
  text_ = {buffer_.data(), kept + count};
  is_inside_line_ = !text_.ends_with('\n');
  if (check_head_) {
    head_ += text_.substr(kept, kSize - head_.size());
    if (has_ended_ || head_.size() == kSize) std::exchange(check_head_, nullptr)(WholeLines(head_));
  }
  return count > 0;
}

std::string_view TextWindow::Lines() const {
  return text_.size() < kSize ? WholeLines(text_) : text_;
}

std::optional<std::string_view> TextWindow::PeekLine(bool may_wait) {
  for (size_t searched = 0;;) {
    const size_t end = text_.find('\n', searched);
    if (end != std::string_view::npos) return text_.substr(0, end + 1);
    searched = text_.size();
    if (!may_wait && !Ready()) return std::nullopt;
    if (!Extend()) return text_;
  }
}

void TextWindow::SkipLine() {
  size_t end = 0;
  while ((end = text_.find('\n')) == std::string_view::npos) {
    text_ = {};
    if (!Extend()) return;
  }
  text_.remove_prefix(end + 1);
}

void TextWindow::CheckHead(std::function<void(std::string_view)> check) {
  if (has_ended_ || text_.size() >= kSize) return check(WholeLines(text_));
  head_ = text_;
  check_head_ = std::move(check);
}

void TextWindow::KeepOnly(data::Interval part) {
  const uint64_t here = position();
  const uint64_t begin = std::max(part.begin, here);
  // The LF that Extend gives a last line is no part of the file, so it is cut off and given again.
  end_ = std::max(std::min(part.end, end_), begin);
  has_ended_ = false;
  text_ = text_.substr(std::min(begin, read_) - here, end_ - begin);
  if (begin > read_) input_->Discard(begin - read_);
  read_ = begin + text_.size();
  is_inside_line_ = !text_.empty() && !text_.ends_with('\n');
}

}  // namespace latent::hmm
