// Supervised examples that are cropped and normalised at random.
#include "lib/fasttext/train/job/augmenter.h"
#include "lib/fasttext/train/sequential/example_stream.h"
#include "lib/fasttext/train/sequential/parsed_text.h"

namespace latent::fasttext::sequential {
namespace {

struct Example {
  std::string words;  // With single spaces between them, and without kEndOfLine.
  std::vector<uint32_t> labels;
  size_t tokens = 0;
};

struct ParsedBlock {
  void Parse(std::string_view text, const Features& features) {
    examples.assign(1, Example());
    ForEachToken(text, [&](const Token& token) {
      Example& example = examples.back();
      ++example.tokens;
      if (token.text == kEndOfLine) {
        examples.emplace_back();
      } else if (const Features::Entry entry = features.Find(token); !entry.is_label) {
        example.words.append(example.words.empty() ? "" : " ").append(token.text);
      } else if (entry.known()) {
        example.labels.push_back(entry.id);
      }
    });
    examples.pop_back();
    text_bytes = text.size();
  }

  size_t size() const { return examples.size(); }
  size_t bytes() const { return text_bytes + 2 * examples.size() * sizeof(Example); }
  const Example* operator[](size_t index) const { return &examples[index]; }

  std::vector<Example> examples;
  size_t text_bytes = 0;
};

class AugmentedStream final : public ExampleStream {
 public:
  AugmentedStream(const TrainingJob& job, parallel::ThreadPool& pool)
      : text_(job, pool),
        augmenter_(job.options.augmentation),
        walker_(job.features, RowBuffer::AppendTo(rows_)) {}

  size_t TrainNext(Learner& learner, float rate) override {
    if (!text_.Advance()) {
      augmenter_.Alter(
          "", learner.random());  // turbo draws for an empty example at the end of the text.
      return 0;
    }
    const Example& example = *text_.item();
    rows_.clear();
    walker_.Walk(augmenter_.Alter(example.words, learner.random()));
    learner.LearnAnyOf(rows_, example.labels, rate);
    return example.tokens;
  }

 private:
  ParsedText<ParsedBlock> text_;
  Augmenter augmenter_;
  ExampleWalker walker_;
  std::vector<uint32_t> rows_;
};

}  // namespace

std::unique_ptr<ExampleStream> MakeAugmentedStream(const TrainingJob& job,
                                                   parallel::ThreadPool& pool) {
  return std::make_unique<AugmentedStream>(job, pool);
}

}  // namespace latent::fasttext::sequential
