#include "formats/hmm/sequences/list_writer.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "formats/json_record.h"

namespace latent::formats {
namespace {

constexpr size_t kBufferSize = 64 << 10;
constexpr int kSizeShift = 56;

}  // namespace

void AppendConfidence(std::string& text, float confidence) {
  auto millionths = static_cast<uint32_t>(std::clamp<double>(confidence, 0, 1) * 2e6 + 1) / 2;
  std::array<char, 8> digits = {'0', '.'};
  for (size_t i = digits.size() - 1; i > 1; --i, millionths /= 10)
    digits[i] = '0' + millionths % 10;
  digits[0] += millionths;
  text.append(digits.data(), digits.size());
}

ValueList::ValueList(const Alphabet& alphabet, Style style) : alphabet_(alphabet), style_(style) {}

void ValueList::Write(std::span<const uint32_t> values, const ByteSink& sink) {
  if (cells_.size() < alphabet_.size()) LearnNewNames();
  const uint64_t* const cells = cells_.data();
  char* const start = buffer_.data();
  while (!values.empty()) {
    const auto some = values.first(std::min(values.size(), 1 + kBufferSize / longest_));
    char* end = start;
#pragma GCC unroll 4
    for (const uint32_t value : some) {
      const uint64_t cell = cells[value];
      std::memcpy(end, &cell, sizeof(cell));
      end += cell >> kSizeShift;
      if (cell == 0) [[unlikely]] {
        end = std::ranges::copy(spellings_[value], end).out;
      }
    }
    sink({std::exchange(is_empty_, false) ? start + 1 : start, end});
    values = values.subspan(some.size());
  }
}

void ValueList::LearnNewNames() {
  for (const std::string& name : alphabet_.names().subspan(cells_.size())) {
    std::string& spelling = spellings_.emplace_back(style_ == Style::kJson ? "," : " ");
    if (style_ == Style::kJson && !alphabet_.is_numbers()) {
      AppendJsonString(spelling, name);
    } else {
      spelling += name;
    }
    uint64_t& cell = cells_.emplace_back(0);
    if (spelling.size() < sizeof(cell)) {
      std::memcpy(&cell, spelling.data(), spelling.size());
      cell |= uint64_t{spelling.size()} << kSizeShift;
    }
    longest_ = std::max(longest_, spelling.size());
  }
  buffer_.resize(kBufferSize + longest_ + sizeof(uint64_t));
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
