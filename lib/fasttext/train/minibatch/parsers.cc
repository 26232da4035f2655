#include "lib/fasttext/train/minibatch/parsers.h"

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

#include "lib/fasttext/train/job/augmenter.h"
#include "lib/fasttext/train/job/word_table.h"
#include "lib/fasttext/train/minibatch/rehearsal.h"

namespace latent::fasttext::minibatch {
namespace {

// ForEachToken, which asks for each token's place in the vocabulary some time before it is visited.
template <class Visit>
void ForEachTokenAhead(std::string_view text, const Features& features, const Visit& visit) {
  std::array<Token, 16> waiting;
  size_t count = 0;
  ForEachToken(text, [&](const Token& token) {
    features.Prefetch(token);
    Token& oldest = waiting[count % waiting.size()];
    if (count++ >= waiting.size()) visit(oldest);
    oldest = token;
  });
  for (size_t i = count - std::min(count, waiting.size()); i < count; ++i)
    visit(waiting[i % waiting.size()]);
}

// As in fastText, a literal </s> ends an example too.
void ParseLabelled(const TrainingJob& job, std::string_view text, simd::Random random,
                   ExampleList& examples) {
  const bool is_one_vs_all = job.model.settings.loss == formats::Loss::kOneVsAll;
  const bool is_augmented = job.options.augmentation.any();
  Augmenter augmenter(job.options.augmentation);
  ExampleWalker walker(job.features, RowBuffer::AppendTo(examples.rows));
  std::string words;
  const auto finish = [&] {
    is_augmented ? walker.Walk(augmenter.Alter(words, random)) : walker.Finish();
    words.clear();
    const auto [rows, labels, weight] = examples.Pending();
    // Under ova, a line without labels is a negative example for all, although not for fastText.
    if (rows.empty() || (labels.empty() && (!is_one_vs_all || job.options.exact)))
      return examples.Discard();
    examples.Commit(1 / static_cast<float>(std::max<size_t>(labels.size(), 1)));
  };
  ForEachTokenAhead(text, job.features, [&](const Token& token) {
    const Features::Entry entry = is_augmented ? job.features.Find(token) : walker.Add(token);
    if (token.text == kEndOfLine) return finish();
    if (entry.is_label && entry.known() &&
        std::ranges::count(examples.Pending().targets, entry.id) == 0) {
      examples.targets.push_back(entry.id);
    }
    if (is_augmented && !entry.is_label) words.append(words.empty() ? "" : " ").append(token.text);
  });
}

// Skipgram predicts a word's neighbours from the word, and cbow does the reverse. Words are taken
// out of order, so that a passage which repeats one does not put it many times in one minibatch.
void ParseContexts(const TrainingJob& job, const WordTable& table, std::string_view text,
                   simd::Random random, ExampleList& examples) {
  struct Line {
    uint32_t first;
    uint32_t end;
  };
  std::vector<uint32_t> words;
  std::vector<Line> line_of;
  const auto end_line = [&] {
    line_of.resize(words.size(),
                   {static_cast<uint32_t>(line_of.size()), static_cast<uint32_t>(words.size())});
  };
  ForEachTokenAhead(text, job.features, [&](const Token& token) {
    const Features::Entry entry = job.features.Find(token);
    if (entry.known() && !entry.is_label && random.Uniform() <= table.keep_probability(entry.id))
      words.push_back(entry.id);
    if (token.text == kEndOfLine) end_line();
  });
  end_line();

  std::vector<uint32_t> order(words.size());
  std::iota(order.begin(), order.end(), 0);
  for (size_t i = 1; i < order.size(); ++i) std::swap(order[i], order[random.Below(i + 1)]);
  const bool is_skipgram = job.model.settings.kind == formats::ModelKind::kSkipgram;
  const auto add = [&](uint32_t word, bool is_input) {
    if (!is_input) return examples.targets.push_back(word);
    const std::span<const uint32_t> rows = table.Rows(word);
    examples.rows.insert(examples.rows.end(), rows.begin(), rows.end());
  };
  for (const size_t centre : order) {
    const size_t reach = 1 + random.Below(job.model.settings.ws);
    const size_t first = centre - std::min(reach, centre - line_of[centre].first);
    const size_t end = std::min<size_t>(centre + reach + 1, line_of[centre].end);
    if (end - first == 1) continue;
    for (size_t i = first; i < end; ++i) add(words[i], (i == centre) == is_skipgram);
    examples.Commit(1);
  }
}

}  // namespace

Parser MakeParser(const TrainingJob& job, parallel::ThreadPool& pool) {
  if (!job.options.is_supervised()) {
    const auto table = std::make_shared<const WordTable>(job.model, job.features);
    return {[&job, table](std::string_view text, simd::Random random, ExampleList& examples) {
              ParseContexts(job, *table, text, random, examples);
            },
            /*is_random=*/true};
  }
  const auto parse = [&job](std::string_view text, simd::Random random, ExampleList& examples) {
    ParseLabelled(job, text, random, examples);
  };
  const std::optional<Model>& base = job.corpus.start.base;
  if (!base || job.options.rehearsal == 0) return {parse, job.options.augmentation.any()};

  const auto rehearsal = std::make_shared<const Rehearsal>(*base, job.model, job.features, pool);
  return {
      [&job, parse, rehearsal](std::string_view text, simd::Random random, ExampleList& examples) {
        ExampleList real;
        parse(text, random.Fork(0), real);
        rehearsal->Interleave(real, job.options.rehearsal, random, examples);
      },
      /*is_random=*/true};
}

}  // namespace latent::fasttext::minibatch
