// Supervised examples whose rows are worked out once.
#include "lib/fasttext/train/sequential/example_stream.h"
#include "lib/fasttext/train/sequential/parsed_text.h"

namespace latent::fasttext::sequential {
namespace {

struct Example {
  std::span<const uint32_t> rows;
  std::span<const uint32_t> labels;
  size_t tokens;  // The number of tokens, known or not.
};

class ParsedBlock {
 public:
  void Parse(std::string_view text, const Features& features) {
    rows_.clear();
    labels_.clear();
    ends_.assign(1, End());
    ExampleWalker walker(features, RowBuffer::AppendTo(rows_));
    size_t tokens = 0;
    ForEachToken(text, [&](const Token& token) {
      ++tokens;
      const Features::Entry entry = walker.Add(token);
      if (entry.is_label && entry.known()) labels_.push_back(entry.id);
      if (token.text != kEndOfLine) return;
      walker.Finish();
      ends_.push_back({rows_.size(), labels_.size(), tokens});
    });
  }

  size_t size() const { return ends_.size() - 1; }
  size_t bytes() const {
    return (rows_.size() + labels_.size()) * sizeof(uint32_t) + ends_.size() * sizeof(End);
  }

  Example operator[](size_t index) const {
    const End start = ends_[index];
    const End end = ends_[index + 1];
    return {std::span(rows_).subspan(start.rows, end.rows - start.rows),
            std::span(labels_).subspan(start.labels, end.labels - start.labels),
            end.tokens - start.tokens};
  }

 private:
  struct End {
    size_t rows = 0;
    size_t labels = 0;
    size_t tokens = 0;
  };

  std::vector<uint32_t> rows_;
  std::vector<uint32_t> labels_;
  std::vector<End> ends_;
};

class SupervisedStream final : public ExampleStream {
 public:
  SupervisedStream(const TrainingJob& job, parallel::ThreadPool& pool) : text_(job, pool) {}

  size_t TrainNext(Learner& learner, float rate) override {
    if (!text_.Advance()) return 0;
    const Example example = text_.item();
    learner.LearnAnyOf(example.rows, example.labels, rate);
    return example.tokens;
  }

 private:
  ParsedText<ParsedBlock> text_;
};

}  // namespace

std::unique_ptr<ExampleStream> MakeSupervisedStream(const TrainingJob& job,
                                                    parallel::ThreadPool& pool) {
  return std::make_unique<SupervisedStream>(job, pool);
}

}  // namespace latent::fasttext::sequential
