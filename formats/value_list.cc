#include "formats/value_list.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "formats/json_record.h"

namespace latent::formats {
namespace {

constexpr size_t kBufferSize = 64 << 10;
// A spelling up to this size is copied in one move, together with whatever follows it.
constexpr size_t kMove = 16;

}  // namespace

void AppendConfidence(std::string& text, float confidence) {
  auto millionths = static_cast<uint32_t>(std::clamp<double>(confidence, 0, 1) * 2e6 + 1) / 2;
  std::array<char, 8> digits = {'0', '.'};
  for (size_t i = digits.size() - 1; i > 1; --i, millionths /= 10) digits[i] = '0' + millionths % 10;
  digits[0] += millionths;
  text.append(digits.data(), digits.size());
}

ValueList::ValueList(const Alphabet& alphabet, Style style) : alphabet_(alphabet), style_(style) {}

void ValueList::Write(std::span<const uint32_t> values, const ByteSink& sink) {
  if (starts_.size() <= alphabet_.size()) LearnNewNames();
  const char* const spellings = spellings_.data();
  const size_t* const starts = starts_.data();
  char* const start = buffer_.data();
  for (auto value = values.begin(); value != values.end();) {
    char* end = start;
    for (; value != values.end() && end < start + kBufferSize; ++value) {
      const char* spelling = spellings + starts[*value];
      const size_t size = starts[*value + 1] - starts[*value];
      std::memcpy(end, spelling, kMove);
      if (size > kMove) std::memcpy(end, spelling, size);
      end += size;
    }
    sink({std::exchange(is_empty_, false) ? start + 1 : start, end});
  }
}

void ValueList::LearnNewNames() {
  spellings_.resize(starts_.back());
  for (const std::string& name : alphabet_.names().subspan(starts_.size() - 1)) {
    spellings_ += style_ == Style::kJson ? ',' : ' ';
    if (style_ == Style::kJson && !alphabet_.is_numbers()) {
      AppendJsonString(spellings_, name);
    } else {
      spellings_ += name;
    }
    const size_t room = kBufferSize + kMove + spellings_.size() - starts_.back();
    buffer_.resize(std::max(buffer_.size(), room));
    starts_.push_back(spellings_.size());
  }
  spellings_.append(kMove, '\0');
}

void ConfidenceList::Append(std::span<const float> confidences) {
  for (const float confidence : confidences) {
    if (!std::exchange(is_empty_, false)) newest_ += separator_;
    AppendConfidence(newest_, confidence);
    if (newest_.size() < kBufferSize) continue;
    queue_.Push(newest_);
    newest_.clear();
  }
}

void ConfidenceList::Finish(const ByteSink& sink) {
  queue_.DrainTo(sink);
  sink(newest_);
  newest_.clear();
  is_empty_ = true;
}

}  // namespace latent::formats
