#include "formats/hmm/sequences/bed.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "formats/hmm/sequences/bed_line.h"
#include "formats/tsv.h"

namespace latent::formats {
namespace {

void AppendColumn(std::string& line, uint64_t number) {
  const fmt::format_int digits(number);
  (line += '\t').append(digits.data(), digits.size());
}

}  // namespace

void BedWriter::Begin(const SequenceName& name) {
  name_.clear();
  AppendTsvField(name_, name.Text());
  start_ = end_ = 0;
  ++sequence_;
}

void BedWriter::Append(std::span<const uint32_t> values, std::span<const float> confidences) {
  if (intervals_) return AppendIntervals(values, confidences);
  for (size_t done = 0, size = 0; done < values.size(); done += size) {
    const Gap gap = NextGap().value_or(Gap{.start = UINT64_MAX});
    const bool is_inside = gap.start <= end_;
    size = std::min(values.size() - done, (is_inside ? gap.end : gap.start) - end_);
    if (is_inside) {
      WriteSegment();
      start_ = end_ += size;
    } else {
      AppendRuns(values.subspan(done, size), confidences.subspan(confidences.empty() ? 0 : done));
    }
  }
}

// The first known gap of this sequence that has not been passed.
std::optional<Gap> BedWriter::NextGap() {
  for (Gap gap;; passed_ += sizeof(gap)) {
    while (popped_.size() - passed_ < sizeof(gap)) {
      const std::string_view more = gaps_.Pop();
      if (more.empty()) return std::nullopt;
      popped_.erase(0, std::exchange(passed_, 0)) += more;
    }
    std::memcpy(&gap, &popped_[passed_], sizeof(gap));
    if (gap.sequence > sequence_) return std::nullopt;
    if (gap.sequence == sequence_ && gap.end > end_) return gap;
  }
}

void BedWriter::AppendRuns(std::span<const uint32_t> values, std::span<const float> confidences) {
  for (size_t first = 0, next = 0; first < values.size(); first = next) {
    if (values[first] != state_) WriteSegment();
    state_ = values[first];
    while (next < values.size() && values[next] == state_) ++next;
    end_ += next - first;
    if (confidences.empty()) continue;
    for (const float confidence : confidences.subspan(first, next - first))
      confidence_sum_ += confidence;
    confidences_ += next - first;
  }
}

void BedWriter::AppendIntervals(std::span<const uint32_t> values,
                                std::span<const float> confidences) {
  for (size_t i = 0; i < values.size(); ++i) {
    const auto [start, end] = intervals_.value().Field<GenomeInterval>();
    if (values[i] != state_ || start != end_) {
      WriteSegment();
      start_ = start;
    }
    state_ = values[i];
    end_ = end;
    if (confidences.empty()) continue;
    confidence_sum_ += confidences[i];
    ++confidences_;
  }
}

void BedWriter::End(const std::optional<SequenceScores>& scores) {
  WriteSegment();
  if (!scores) return;
  const std::string path = scores->path ? fmt::format("\tpath_score={}", *scores->path) : "";
  sink_(fmt::format("# {}{}\tlog_likelihood={}\n", name_, path, scores->likelihood));
}

void BedWriter::WriteSegment() {
  constexpr double kTopScore = 1000;
  if (start_ == end_) return;
  line_ = name_;
  AppendColumn(line_, start_ * width_);
  AppendColumn(line_, end_ * width_);
  (line_ += '\t') += states_[state_];
  if (confidences_ > 0) {
    AppendColumn(line_, std::lround(kTopScore * confidence_sum_ / confidences_));
  }
  sink_(line_ += '\n');
  start_ = end_;
  confidence_sum_ = 0;
  confidences_ = 0;
}

}  // namespace latent::formats
