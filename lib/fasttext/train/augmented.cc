// Supervised examples that are cropped and normalised at random, with fastText-turbo's draws.
#include "lib/fasttext/cleaning.h"
#include "lib/fasttext/train/example_stream.h"
#include "lib/fasttext/train/parsed_text.h"

namespace latent::fasttext {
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
  AugmentedStream(const ParsedText<ParsedBlock>& text, const TrainingInputs& inputs, int worker)
      : cursor_(text, worker),
        augmentation_(inputs.options.augmentation),
        walker_(inputs.features, RowBuffer::AppendTo(rows_)) {}

  size_t TrainNext(Learner& learner, float rate) override {
    if (!cursor_.Advance()) {
      Alter("", learner.random());  // turbo draws for an empty example at the end of the text.
      return 0;
    }
    const Example& example = *cursor_.item();
    rows_.clear();
    walker_.Walk(Alter(example.words, learner.random()));
    learner.LearnAnyOf(rows_, example.labels, rate);
    return example.tokens;
  }

 private:
  std::string_view Alter(std::string_view words, Random& random) {
    const auto happens = [&](double probability) {
      return probability > 0 && random.Real() < probability;
    };
    if (happens(augmentation_.crop_prob)) words = Crop(words, random);
    if (!happens(augmentation_.norm_prob)) return words;
    normalized_.clear();
    AppendCleaned(normalized_, words, {.normalize = true});
    return normalized_;
  }

  std::string_view Crop(std::string_view words, Random& random) {
    const bool by_word = augmentation_.crop_unit == Augmentation::Unit::kWord;
    starts_.clear();
    for (size_t i = 0; i < words.size(); ++i) {
      if (by_word ? i == 0 || words[i - 1] == ' ' : !ContinuesCharacter(words[i]))
        starts_.push_back(i);
    }
    const size_t units = starts_.size();
    starts_.push_back(words.size());
    const size_t length =
        augmentation_.crop_min + random.Below(augmentation_.crop_max - augmentation_.crop_min + 1);
    if (length >= units) return words;
    const size_t first = random.Below(units - length + 1);
    return words.substr(starts_[first], starts_[first + length] - starts_[first]);
  }

  ParsedText<ParsedBlock>::Cursor cursor_;
  const Augmentation& augmentation_;
  ExampleWalker walker_;
  std::vector<uint32_t> rows_;
  std::vector<size_t> starts_;
  std::string normalized_;
};

}  // namespace

ExampleStreamFactory AugmentedStreams(const TrainingInputs& inputs) {
  return MakeStreams<ParsedText<ParsedBlock>, AugmentedStream>(inputs);
}

}  // namespace latent::fasttext
