#include "lib/data/wet_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "formats/warc.h"

namespace latent::data {
namespace {

void AppendJson(std::string& lines, const formats::WarcRecord& record) {
  const auto append = [&](std::string_view key, std::string_view value) {
    formats::AppendUncheckedJsonString(lines += key, value);
  };
  append(R"({"url":)", record.url);
  append(R"(,"id":)", record.id);
  append(R"(,"date":)", record.date);
  append(R"(,"text":)", record.body);
  lines += "}\n";
}

class WetFile final : public RecordFile {
 public:
  WetFile(io::Input input, Interval part, const RecordRequest& request)
      : input_(std::move(input)), part_(part), request_(request), piece_(128 << 10) {}

  bool Next(RecordBlock& block) override {
    if (fault_) throw *fault_;
    block.layout = layout_;
    LineBlock& lines = block.lines = {.file = input_.name()};
    try {
      while (lines.text.size() < request_.block_bytes && lines.lines < request_.block_lines &&
             position_ < part_.end && ConvertRecord(lines)) {
      }
    } catch (const formats::FormatError& error) {
      fault_.emplace(input_.name(), fmt::format("record {}: {}", records_ + 1, error.what()),
                     error.remedy());
      if (lines.lines == 0) throw *fault_;
    }
    block.records_before = lines.lines_read_before = records_ - lines.lines;
    if (const auto size = input_.stored_size())
      lines.fraction = std::min(1.0, 1.0 * input_.stored_bytes_read() / *size);
    return lines.lines > 0;
  }

 private:
  // Returns false at the end, or rather than keep `lines` waiting for more input.
  bool ConvertRecord(LineBlock& lines) {
    std::string_view rest = std::string_view(unread_).substr(taken_);
    const std::optional<formats::WarcRecord> record = formats::TakeWarcRecord(rest);
    if (!record) {
      if (lines.lines > 0 && !input_.Ready()) return false;
      const size_t count = input_.ReadSome(piece_);
      if (count == 0 && !rest.empty()) throw formats::FormatError("truncated: the file ends in it");
      unread_.erase(0, std::exchange(taken_, 0)).append(piece_.data(), count);
      return count > 0;
    }
    const size_t size = unread_.size() - taken_ - rest.size();
    const bool is_in_part = position_ >= part_.begin;
    taken_ += size;
    position_ += size;
    if (record->type == "warcinfo") return true;
    if (record->type != "conversion") {
      throw formats::FormatError(fmt::format("its WARC-Type is {}, and only a conversion is text",
                                             formats::Quote(record->type)),
                                 0, "give the crawl's WET files");
    }
    ++records_;
    if (!is_in_part) return true;
    AppendJson(lines.text, *record);
    ++lines.lines;
    return true;
  }

  io::Input input_;
  Interval part_;
  const RecordRequest& request_;
  std::shared_ptr<const RecordLayout> layout_ = std::make_shared<RecordLayout>(
      RecordLayout{.kind = RecordLayout::Kind::kJson, .is_converted = true});
  std::vector<char> piece_;
  std::string unread_;
  size_t taken_ = 0;                // Of `unread_`.
  uint64_t position_ = 0;           // Where the last record ended.
  std::optional<DataError> fault_;  // Thrown once the records before it have been handed over.
};

}  // namespace

std::unique_ptr<RecordFile> OpenWetFile(io::Input input, Interval part,
                                        const RecordRequest& request) {
  return std::make_unique<WetFile>(std::move(input), part, request);
}

}  // namespace latent::data
