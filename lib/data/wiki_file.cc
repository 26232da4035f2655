#include "lib/data/wiki_file.h"

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "formats/text.h"
#include "formats/wiki_dump.h"
#include "formats/wikitext.h"

namespace latent::data {
namespace {

class WikiFile final : public RecordFile {
 public:
  WikiFile(io::Input input, Interval part, bool has_fields, const RecordRequest& request)
      : input_(std::move(input)),
        part_(part),
        request_(request),
        layout_(std::make_shared<RecordLayout>(RecordLayout{
            .kind = has_fields ? RecordLayout::Kind::kJson : RecordLayout::Kind::kLines,
            .is_converted = true})),
        piece_(128 << 10) {}

  bool Next(RecordBlock& block) override {
    block.layout = layout_;
    LineBlock& lines = block.lines = {.file = input_.name()};
    while (lines.text.size() < request_.block_bytes && lines.lines < request_.block_lines) {
      if (articles_.empty()) {
        if (has_ended_ || (lines.lines > 0 && !input_.Ready())) break;
        ReadPiece();
        continue;
      }
      if (articles_.front().position >= part_.end) return Finish(block);
      ++records_;
      if (articles_.front().position >= part_.begin) Append(articles_.front(), lines);
      articles_.pop_front();
    }
    if (lines.lines == 0 && fault_) throw DataError(*fault_);
    return Finish(block);
  }

 private:
  void ReadPiece() try {
    const size_t count = input_.ReadSome(piece_);
    has_ended_ = count == 0;
    parser_.Feed({piece_.data(), count}, articles_);
  } catch (const formats::FormatError& error) {
    fault_.emplace(input_.name(), error.line(), error.what());
    has_ended_ = true;
  }

  void Append(const formats::WikiArticle& article, LineBlock& lines) {
    formats::AssignProse(prose_, article.wikitext);
    if (layout_->kind == RecordLayout::Kind::kJson) {
      formats::AppendUncheckedJsonString(lines.text += R"({"id":)", article.id);
      formats::AppendUncheckedJsonString(lines.text += R"(,"title":)", article.title);
      formats::AppendUncheckedJsonString(lines.text += R"(,"text":)", formats::Trimmed(prose_));
      lines.text += '}';
    } else {
      std::ranges::replace(prose_, '\n', ' ');
      lines.text += formats::Trimmed(prose_);
    }
    lines.text += '\n';
    ++lines.lines;
  }

  bool Finish(RecordBlock& block) const {
    block.records_before = block.lines.lines_read_before = records_ - block.lines.lines;
    if (const auto size = input_.stored_size())
      block.lines.fraction = std::min(1.0, 1.0 * input_.stored_bytes_read() / *size);
    return block.lines.lines > 0;
  }

  io::Input input_;
  Interval part_;
  const RecordRequest& request_;
  std::shared_ptr<const RecordLayout> layout_;
  std::vector<char> piece_;
  formats::WikiDumpParser parser_;
  std::deque<formats::WikiArticle> articles_;
  std::string prose_;
  bool has_ended_ = false;
  std::optional<DataError> fault_;  // Thrown once the articles before it have been handed over.
};

}  // namespace

bool IsWikiDump(io::Input& input) {
  constexpr size_t kDeclarationBytes = 192;
  if (input.StartsWith(formats::kWikiDumpRoot)) return true;
  if (!input.StartsWith("<?xml") && !input.StartsWith("\uFEFF<") && !input.StartsWith("\xFF\xFE<"))
    return false;
  std::string head(input.Peek(kDeclarationBytes));
  std::erase(head, '\0');  // Expat reads UTF-16 too.
  return head.find(formats::kWikiDumpRoot) != head.npos;
}

std::unique_ptr<RecordFile> OpenWikiDump(io::Input input, Interval part, bool has_fields,
                                         const RecordRequest& request) {
  return std::make_unique<WikiFile>(std::move(input), part, has_fields, request);
}

}  // namespace latent::data
