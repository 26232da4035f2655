#include "lib/fasttext/files/vector_queries.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "formats/fasttext/word_vectors.h"
#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/data/each_line.h"
#include "lib/data/error_counter.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {
namespace {

using Kind = VectorQueries::Kind;
using Neighbours = std::vector<Vectors::Neighbour>;

const char* PromptFor(Kind kind) {
  return kind == Kind::kNeighbours ? "Query word? " : "Query triplet (A - B + C)? ";
}

// Each thread has its own.
class Answerer {
 public:
  Answerer(const Vectors& vectors, const VectorQueries& queries)
      : vectors_(vectors), queries_(queries) {}

  void Answer(std::string_view line, std::string& out) {
    if (queries_.kind == Kind::kSentences)
      return formats::AppendVectorValues(out, vectors_.OfSentence(line));
    size_t count = 0;
    Tokenizer tokenizer(line);
    for (Token token; tokenizer.Next(token); ++count) AnswerWord(token.text, out);
    if (queries_.kind == Kind::kAnalogies && !queries_.prompts && count != 0 && count != 3) {
      throw formats::FormatError(
          fmt::format("expected the three words of A - B + C, not {}", count), 1);
    }
  }

 private:
  void AnswerWord(std::string_view word, std::string& out) {
    if (queries_.kind == Kind::kWords)
      return formats::AppendVectorLine(out, word, vectors_.OfWord(word));
    if (queries_.kind == Kind::kNeighbours)
      return List(word, IsAnswered(word) ? vectors_.Neighbours(word, queries_.k) : Neighbours(),
                  out);
    triplet_.emplace_back(word);
    if (triplet_.size() < 3) return;
    const std::array<std::string_view, 3> words = {triplet_[0], triplet_[1], triplet_[2]};
    const bool answered = IsAnswered(words[0]) && IsAnswered(words[1]) && IsAnswered(words[2]);
    List(fmt::format("{}", fmt::join(words, " ")),
         answered ? vectors_.Analogy(words, queries_.k) : Neighbours(), out);
    triplet_.clear();
  }

  // For a word without a vector fastText lists arbitrary ones, which only its dialogue keeps.
  bool IsAnswered(std::string_view word) const {
    return queries_.prompts || vectors_.HasVector(word);
  }

  void List(std::string_view query, const Neighbours& neighbours, std::string& out) const {
    if (!queries_.prompts) out += query;
    for (const Vectors::Neighbour& neighbour : neighbours) {
      const std::string entry = fmt::format("{} {:g}", neighbour.word, neighbour.similarity);
      out += queries_.prompts ? entry + '\n' : '\t' + entry;
    }
    out += queries_.prompts ? PromptFor(queries_.kind) : "\n";
  }

  const Vectors& vectors_;
  const VectorQueries& queries_;
  std::vector<std::string> triplet_;
};

struct Job {
  data::LineBlock block;
  uint64_t bytes_before = 0;
  data::ErrorCounter invalid_utf8;
  std::string answers;
};

}  // namespace

void AnswerQueries(const Vectors& vectors, const std::vector<std::string>& inputs,
                   const VectorQueries& queries, io::Output& output, data::Observer& observer) {
  constexpr size_t kBlockBytes = 16 << 10;  // Answers are hundreds of times longer.
  constexpr size_t kBlockLines = 256;
  if (queries.prompts) output.WritePacked(PromptFor(queries.kind));
  data::LineReader reader(inputs, kBlockBytes, kBlockLines);
  parallel::ThreadPool pool(queries.prompts ? 1 : queries.threads);
  std::vector<Answerer> answerers(pool.size(), Answerer(vectors, queries));
  data::ErrorCounter invalid_utf8;
  uint64_t bytes = 0;
  uint64_t lines = 0;

  const auto read = [&](Job& job) {
    if (!reader.Next(job.block)) return false;
    job.bytes_before = std::exchange(bytes, bytes + job.block.text.size());
    return true;
  };
  const auto work = [&](Job& job, int worker) {
    vectors.model().PrepareFor(job.bytes_before, job.bytes_before + job.block.text.size());
    job.invalid_utf8 = data::FindInvalidUtf8(job.block);
    job.answers.clear();
    data::ForEachLine(job.block,
                      [&](std::string_view line) { answerers[worker].Answer(line, job.answers); });
    output.Pack(job.answers);
  };
  const auto write = [&](Job& job) {
    output.WritePacked(job.answers);
    invalid_utf8.Merge(job.invalid_utf8);
    observer.Advance({"answering", lines += job.block.lines, "lines", job.block.fraction});
  };
  parallel::RunPipeline<Job>(pool, {read, work, write});
  invalid_utf8.Report(observer, data::kInvalidUtf8Summary);
}

}  // namespace latent::fasttext
