// Word vectors: skipgram predicts a word's neighbours from the word, and cbow does the reverse.
#include <algorithm>

#include "lib/fasttext/train/job/word_table.h"
#include "lib/fasttext/train/sequential/example_stream.h"
#include "lib/fasttext/train/sequential/parsed_text.h"

namespace latent::fasttext::sequential {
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

class ContextStream final : public ExampleStream {
 public:
  ContextStream(const TrainingJob& job, parallel::ThreadPool& pool)
      : words_(job.model, job.features),
        end_of_line_(job.features.Find(Token(kEndOfLine)).id),
        settings_(job.model.settings),
        text_(job, pool) {}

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
    while (tokens < kMaxTokens && text_.Advance()) {
      ++tokens;
      const uint32_t word = text_.item();
      if (word == kLabel) continue;
      if (static_cast<float>(random.Real()) <= words_.keep_probability(word)) line_.push_back(word);
      if (word == end_of_line_) break;
    }
    return tokens;
  }

  WordTable words_;
  uint32_t end_of_line_;
  const formats::FastTextSettings& settings_;
  ParsedText<WordBlock> text_;
  std::vector<uint32_t> line_;
  std::vector<uint32_t> bag_;
};

}  // namespace

std::unique_ptr<ExampleStream> MakeContextStream(const TrainingJob& job,
                                                 parallel::ThreadPool& pool) {
  return std::make_unique<ContextStream>(job, pool);
}

}  // namespace latent::fasttext::sequential
