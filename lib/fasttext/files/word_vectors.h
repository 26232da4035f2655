// Reads a .vec file of word vectors.
#pragma once

#include <string>
#include <vector>

namespace latent::fasttext {

struct WordVectors {
  std::vector<std::string> words;
  std::vector<float> values;  // One word's after another's.
};

// Vectors of any dimension but `dim` are a DataError, as are more or fewer than the file declares.
WordVectors ReadWordVectors(const std::string& path, size_t dim);

}  // namespace latent::fasttext
