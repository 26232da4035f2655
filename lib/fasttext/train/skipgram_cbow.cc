// Word vectors: skipgram predicts a word's neighbours from the word, and cbow does the reverse.
#include <algorithm>
#include <cmath>

#include "lib/fasttext/train/example_stream.h"
#include "lib/fasttext/train/parsed_text.h"

namespace latent::fasttext {
namespace {

constexpr uint32_t kLabel = UINT32_MAX;  // A known token that counts, but is not a word.
constexpr size_t kMaxTokens = 1025;      // In one example.

// The known tokens of a block.
struct WordBlock : std::vector<uint32_t> {
  void Parse(std::string_view text, const Features& features) {
    clear();
    ForEachToken(text, [&](const Token& token) {
      const Features::Entry entry = features.Find(token);
      if (entry.known()) push_back(entry.is_label ? kLabel : entry.id);
    });
  }

  size_t bytes() const { return size() * sizeof(uint32_t); }
};

// What all the threads need to know about the words.
class Words {
 public:
  explicit Words(const TrainingInputs& inputs)
      : text(inputs), end_of_line(inputs.features.Find(Token(kEndOfLine)).id) {
    const formats::FastTextModel& model = inputs.model;
    RowBuffer buffer(RowBuffer::AppendTo(rows_));
    for (uint32_t word = 0; word < model.words.size(); ++word) {
      inputs.features.AddWord(model.words[word].text, {.id = word}, buffer);
      buffer.Flush();
      starts_.push_back(rows_.size());
      const float share =
          static_cast<float>(model.words[word].count) / static_cast<float>(model.training_tokens);
      const double ratio = model.settings.t / share;
      keep_probabilities.push_back(static_cast<float>(std::sqrt(ratio) + ratio));
    }
  }

  std::span<const uint32_t> Rows(uint32_t word) const {
    return std::span(rows_).subspan(starts_[word], starts_[word + 1] - starts_[word]);
  }

  ParsedText<WordBlock> text;
  uint32_t end_of_line;
  std::vector<float> keep_probabilities;  // Frequent words are mostly passed over.

 private:
  std::vector<uint32_t> rows_;
  std::vector<size_t> starts_ = {0};
};

class ContextStream final : public ExampleStream {
 public:
  ContextStream(const Words& words, const TrainingInputs& inputs, int worker)
      : words_(words), settings_(inputs.model.settings), cursor_(words.text, worker) {}

  size_t TrainNext(Learner& learner, float rate) override {
    const size_t tokens = ReadLine(learner.random());
    for (size_t centre = 0; centre < line_.size(); ++centre) {
      const size_t reach = 1 + learner.random().Below(settings_.ws);
      const size_t end = std::min(centre + reach + 1, line_.size());
      bag_.clear();
      for (size_t i = centre - std::min(centre, reach); i < end; ++i) {
        if (i == centre) continue;
        if (settings_.kind == formats::ModelKind::kSkipgram) {
          learner.Learn(words_.Rows(line_[centre]), line_, i, rate);
        } else {
          const std::span<const uint32_t> rows = words_.Rows(line_[i]);
          bag_.insert(bag_.end(), rows.begin(), rows.end());
        }
      }
      if (!bag_.empty()) learner.Learn(bag_, line_, centre, rate);
    }
    return tokens;
  }

 private:
  size_t ReadLine(Random& random) {
    line_.clear();
    size_t tokens = 0;
    while (tokens < kMaxTokens && cursor_.Advance()) {
      ++tokens;
      const uint32_t word = cursor_.item();
      if (word == kLabel) continue;
      if (static_cast<float>(random.Real()) <= words_.keep_probabilities[word])
        line_.push_back(word);
      if (word == words_.end_of_line) break;
    }
    return tokens;
  }

  const Words& words_;
  const formats::FastTextSettings& settings_;
  ParsedText<WordBlock>::Cursor cursor_;
  std::vector<uint32_t> line_;
  std::vector<uint32_t> bag_;
};

}  // namespace

ExampleStreamFactory ContextStreams(const TrainingInputs& inputs) {
  return MakeStreams<Words, ContextStream>(inputs);
}

}  // namespace latent::fasttext
