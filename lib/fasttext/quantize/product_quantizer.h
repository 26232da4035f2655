// Product quantization (Jégou et al., 2011) with fastText's k-means, and so with its bytes, at any
// number of threads.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "formats/fasttext/fasttext_model.h"
#include "lib/parallel/thread_pool.h"

namespace latent::fasttext {

struct Codebook {
  formats::ProductQuantizer shape;  // Without its view of the centroids.
  std::vector<float> centroids;
  std::string codes;

  formats::ProductQuantizer quantizer() const {
    formats::ProductQuantizer whole = shape;
    whole.centroids = formats::AsBytes(std::span(centroids));
    return whole;
  }
};

// At least 256 vectors. read(row, first, values) fills in components from `first` on, and is called
// from several threads.
struct VectorSource {
  size_t rows;
  size_t dim;
  std::function<void(size_t row, size_t first, std::span<float> values)> read;
};

// Calls `advance` with the number of slices that have been learned.
Codebook LearnCodebook(const VectorSource& vectors, size_t slice_width, parallel::ThreadPool& pool,
                       const std::function<void(size_t done, size_t slices)>& advance);

}  // namespace latent::fasttext
