// Answers records of text with vectors or with nearest words.
#pragma once

#include "lib/data/context.h"
#include "lib/data/record.h"
#include "lib/fasttext/vectors/vectors.h"
#include "lib/io/output.h"

namespace latent::fasttext {

struct VectorQueries {
  enum class Kind {
    kWords,       // For each word, its .vec line.
    kSentences,   // For each record, its numbers, after any id and a tab.
    kNeighbours,  // For each word, a line: it, and its neighbours with their cosines.
    kAnalogies,   // The same for each line of three words.
  };

  Kind kind = Kind::kWords;
  size_t k = 10;
  // fastText's dialogue for the last two: a prompt, and a line for each neighbour. The three words
  // of an analogy need not share a line.
  bool prompts = false;
  // The first two as one .npy matrix, without words or ids. A skipped record is a row of NaN.
  bool as_matrix = false;
};

void AnswerQueries(const Vectors& vectors, const data::RecordInputs& inputs,
                   const VectorQueries& queries, io::Output& output, data::Context& context);

// The vectors of all the words, in the model's order, as one .npy matrix.
void WriteWordMatrix(const Vectors& vectors, const formats::ByteSink& sink);

}  // namespace latent::fasttext
