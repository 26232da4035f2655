#include "formats/hmm/sequences/list_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "formats/json_record.h"
#include "formats/tsv.h"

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

void ListWriter::Begin(const SequenceName& name) {
  is_empty_ = true;
  if (is_json()) {
    AppendJsonString(tail_ = R"({"name":)", name.Text());
    sink_(tail_ += R"(,"states":[)");
  } else if (style_ == Style::kNamedText) {
    AppendTsvField(tail_, name.Text());
    sink_(tail_ += '\t');
  }
  tail_.clear();
}

void ListWriter::Append(std::span<const uint32_t> values, std::span<const float> confidences) {
  for (size_t i = 0; i < confidences.size(); ++i) {
    if (i > 0 || !is_empty_) tail_ += is_json() ? ',' : ' ';
    AppendConfidence(tail_, confidences[i]);
    if (tail_.size() < kBufferSize) continue;
    queue_->Push(tail_);
    tail_.clear();
  }
  if (cells_.size() < alphabet_.size()) LearnNewNames();
  const uint64_t* const cells = cells_.data();
  char* const start = buffer_.data();
  while (!values.empty()) {
    const auto some = values.first(std::min(values.size(), 1 + kBufferSize / max_spelling_));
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
    sink_({std::exchange(is_empty_, false) ? start + 1 : start, end});
    values = values.subspan(some.size());
  }
}

void ListWriter::End(const std::optional<SequenceScores>& scores) {
  const auto add_score = [this](std::string_view key, double score) {
    tail_ += is_json() ? fmt::format(R"(,"{}":)", key) : "\t";
    tail_ += is_json() && !std::isfinite(score) ? "null" : fmt::format("{}", score);
  };
  if (queue_ != nullptr) {
    sink_(is_json() ? R"(],"confidences":[)" : "\t");
    queue_->DrainTo(sink_);
  }
  if (is_json()) tail_ += ']';
  if (scores && scores->path) add_score("path_score", *scores->path);
  if (scores) add_score("log_likelihood", scores->likelihood);
  if (is_json()) tail_ += '}';
  if (style_ == Style::kTokens && !is_empty_) tail_ += '\n';
  sink_(tail_ += '\n');
  tail_.clear();
  is_empty_ = false;
}

std::unique_ptr<SequenceWriter> ListWriter::MakeHelper(const ByteSink& sink) const {
  auto helper = std::make_unique<ListWriter>(sink, alphabet_, style_);
  helper->is_empty_ = false;
  helper->LearnNewNames();
  if (queue_ != nullptr || helper->max_spelling_ > kMaxHelpedBytes) return nullptr;
  return helper;
}

void ListWriter::LearnNewNames() {
  const char separator = is_json() ? ',' : style_ == Style::kTokens ? '\n' : ' ';
  for (uint32_t id = cells_.size(); id < alphabet_.size(); ++id) {
    std::string& spelling = spellings_.emplace_back(1, separator);
    if (is_json() && !alphabet_.is_numbers()) {
      AppendJsonString(spelling, alphabet_[id]);
    } else {
      spelling += alphabet_[id];
    }
    uint64_t& cell = cells_.emplace_back(0);
    if (spelling.size() < sizeof(cell)) {
      std::memcpy(&cell, spelling.data(), spelling.size());
      cell |= uint64_t{spelling.size()} << kSizeShift;
    }
    max_spelling_ = std::max(max_spelling_, spelling.size());
  }
  buffer_.resize(kBufferSize + max_spelling_ + sizeof(uint64_t));
}

}  // namespace latent::formats
