#include "lib/fasttext/files/vector_queries.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <atomic>
#include <cmath>

#include "formats/fasttext/word_vectors.h"
#include "formats/npy.h"
#include "formats/text.h"
#include "formats/tsv.h"
#include "lib/data/record_reader.h"
#include "lib/io/block_spool.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {
namespace {

using Kind = VectorQueries::Kind;
using Neighbours = std::vector<Vectors::Neighbour>;

const char* PromptFor(Kind kind) {
  return kind == Kind::kNeighbours ? "Query word? " : "Query triplet (A - B + C)? ";
}

void AppendRow(std::string& out, const Vector& vector) {
  out += formats::AsBytes(std::span(vector));
}

// The header needs the number of rows, so they have waited in a spool.
void WriteMatrix(const io::BlockSpool& rows, size_t dim, io::Output& output) {
  output.Write(formats::NpyHeader(rows.size() / sizeof(float) / dim, dim));
  for (size_t block = 0; block < rows.blocks(); ++block) {
    std::string bytes;
    rows.ReadOnto(block, bytes);
    output.Write(bytes);
  }
}

// Each thread has its own answerer.
class Answerer {
 public:
  Answerer(const Vectors& vectors, const VectorQueries& queries)
      : vectors_(vectors), queries_(queries) {}

  void Answer(std::string_view line, std::string& out) {
    if (queries_.kind == Kind::kSentences) {
      const Vector vector = vectors_.OfSentence(line);
      return queries_.as_matrix ? AppendRow(out, vector) : formats::AppendVectorValues(out, vector);
    }
    std::vector<std::string_view> words;
    Tokenizer tokenizer(line);
    for (Token token; tokenizer.Next(token);) words.push_back(token.text);
    if (queries_.kind == Kind::kAnalogies && !queries_.prompts && !words.empty() &&
        words.size() != 3) {
      throw formats::FormatError(
          fmt::format("expected the three words of A - B + C, not {}", words.size()), 1);
    }
    if (queries_.as_matrix) {
      if (words.size() > 1)
        throw formats::FormatError("a line is a row of the matrix, but has several words", 1,
                                   "add --sentences, or put one word on each line");
      return AppendRow(
          out, words.empty() ? Vector(vectors_.input().dim()) : vectors_.OfWord(words.front()));
    }
    for (const std::string_view word : words) AnswerWord(word, out);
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
    if (!queries_.prompts) formats::AppendTsvField(out, query);
    for (const Vectors::Neighbour& neighbour : neighbours) {
      const std::string entry = fmt::format("{} {:g}", neighbour.word, neighbour.similarity);
      if (queries_.prompts) {
        out += entry + '\n';
      } else {
        formats::AppendTsvField(out += '\t', entry);
      }
    }
    out += queries_.prompts ? PromptFor(queries_.kind) : "\n";
  }

  const Vectors& vectors_;
  const VectorQueries& queries_;
  std::vector<std::string> triplet_;
};

struct Job {
  data::RecordBlock block;
  data::ErrorCounter errors;
  std::string answers;
};

}  // namespace

void AnswerQueries(const Vectors& vectors, const data::RecordInputs& inputs,
                   const VectorQueries& queries, io::Output& output, data::Context& context) {
  constexpr size_t kBlockBytes = 16 << 10;  // Answers are hundreds of times longer.
  constexpr size_t kBlockLines = 256;
  if (queries.prompts) output.WritePacked(PromptFor(queries.kind));
  data::RecordReader reader(
      inputs, context,
      {.needs_ids = false, .block_bytes = kBlockBytes, .block_lines = kBlockLines});
  parallel::ThreadPool& pool = queries.prompts ? context.pool(1) : context.pool();
  std::vector<Answerer> answerers(pool.size(), Answerer(vectors, queries));
  std::vector<data::RecordParser> parsers;
  parsers.reserve(answerers.size());
  for (size_t worker = 0; worker < answerers.size(); ++worker)
    parsers.push_back(reader.MakeParser());
  data::ErrorCounter records;
  std::atomic<uint64_t> bytes = 0;
  const size_t dim = vectors.input().dim();
  io::BlockSpool rows(context.temp_dir);

  const auto work = [&](Job& job, int worker) {
    vectors.model().Populate(bytes += job.block.lines.text.size());
    const bool writes_ids = queries.kind == Kind::kSentences && !queries.as_matrix &&
                            (!inputs.id_field.empty() || !job.block.files.empty());
    job.answers.clear();
    const auto answer = [&](const data::Record& record) {
      if (writes_ids) {
        formats::AppendTsvField(job.answers, record.id.text);
        job.answers += '\t';
      }
      answerers[worker].Answer(record.text, job.answers);
    };
    job.errors = parsers[worker].Parse(job.block, answer, [&](const data::Record& /*skipped*/) {
      if (queries.as_matrix) AppendRow(job.answers, Vector(dim, NAN));
    });
    if (!queries.as_matrix) output.Pack(job.answers);
  };
  const auto write = [&](Job& job) {
    if (queries.as_matrix) {
      rows.StartBlock();
      rows.Append(job.answers);
    } else {
      output.WritePacked(job.answers);
    }
    records.Merge(job.errors);
    context.totals.Add(job.errors.counts());
    context.observer().Advance({"answering", records.good(), "records", job.block.lines.fraction});
  };
  parallel::RunPipeline<Job>(pool, {[&](Job& job) { return reader.Next(job.block); }, work, write});
  records.Conclude(inputs.errors, context.observer());
  context.totals.written = records.good();
  if (queries.as_matrix) WriteMatrix(rows, dim, output);
}

void WriteWordMatrix(const Vectors& vectors, const formats::ByteSink& sink) {
  const std::vector<formats::CountedToken>& words = vectors.model().parts().words;
  vectors.model().Populate();
  sink(formats::NpyHeader(words.size(), vectors.input().dim()));
  for (const formats::CountedToken& word : words) {
    const Vector vector = vectors.OfWord(word.text);
    sink(formats::AsBytes(std::span(vector)));
  }
}

}  // namespace latent::fasttext
