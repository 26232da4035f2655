// Any fastText model, with all that fastText's own library does to one: as ft-compat, from files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classifier.h"
#include "context.h"

namespace latent {

// Like a Classifier, it is immutable, shares the model with its copies, and throws
// std::invalid_argument or std::runtime_error. The views that it returns live as long as the model.
class FastTextModel {
 public:
  enum class Kind { kCbow = 1, kSkipgram, kSupervised };

  // The flags of ft-compat. What is unset gets fastText's default for the kind.
  struct TrainOptions {
    Kind kind = Kind::kSupervised;
    std::optional<std::int32_t> dim, ws, epoch, word_ngrams, minn, maxn, bucket;
    std::optional<std::int32_t> min_count, min_count_label, neg, lr_update_rate, seed;
    std::optional<double> lr, t;
    std::optional<Classifier::Loss> loss;
    std::optional<std::string> label;
    std::string pretrained_vectors;

    std::optional<double> crop_prob, norm_prob;
    std::optional<std::int32_t> crop_min, crop_max;
    bool crop_words = false;  // -cropUnit word

    std::string autotune_validation, autotune_metric, autotune_modelsize;
    std::optional<std::int64_t> autotune_predictions;
    std::optional<double> autotune_duration;
  };

  struct QuantizeOptions {
    std::uint64_t cutoff = 0;
    std::optional<std::int32_t> dsub;
    bool qnorm = false;
    bool qout = false;
    std::string retrain_on;  // If not empty, the file on which the kept rows are trained again.
    std::optional<std::int32_t> epoch;
    std::optional<double> lr;
  };

  struct Entry {
    std::string_view text;
    std::int64_t count;  // In the training text.
  };

  struct Subwords {
    std::vector<std::string> texts;  // The word, if it is known, and its character n-grams.
    std::vector<std::int64_t> rows;  // Without those that were pruned away.
  };

  struct Neighbour {
    float cosine;
    std::string_view word;
  };

  struct Line {
    std::vector<std::string_view> words;
    std::vector<std::string_view> labels;  // Those that the model knows.
  };

  struct MatrixView {
    const float* values;  // Row after row.
    std::size_t rows, columns;
  };

  // Each measure is NaN where it is undefined.
  struct Measures {
    std::uint64_t gold, predicted, hits;
    std::uint64_t misses;  // With the hits, fewer than `gold` if an example repeats a label.
    double precision, recall, f1;
  };

  struct CurvePoint {
    float score;  // The lowest that is counted.
    std::uint64_t predicted, hits;
  };

  struct Evaluation {
    std::uint64_t examples;
    Measures overall;
    std::vector<Measures> by_label;
    // The counts of one label, or of all, at each score from the highest down.
    std::function<std::vector<CurvePoint>(std::optional<std::uint32_t> label)> curve;
  };

  // A file of over 32 MB stays mapped, so replace it by renaming and never overwrite it. As in
  // fastText, the labels of a loaded model are taken to start with __label__.
  explicit FastTextModel(const std::string& path);
  static FastTextModel FromBytes(std::string bytes,
                                 const std::optional<std::string>& label_prefix = std::nullopt);

  // On one thread, it gives the bytes of fastText 0.9.2.
  static FastTextModel Train(const std::string& path, const TrainOptions& options,
                             Context& context);
  FastTextModel Quantize(const QuantizeOptions& options, Context& context) const;
  // A copy with these matrices, which may have another number of columns.
  FastTextModel WithMatrices(MatrixView input, MatrixView output) const;

  std::string ToBytes() const;
  void Save(const std::string& path) const;  // Writes the whole file, or leaves it as it was.

  // The options from `kind` to `label`, all set: as they are stored, or else fastText's defaults.
  TrainOptions Settings() const;
  bool IsQuantized() const;

  std::vector<Entry> Words() const;
  std::vector<Entry> Labels() const;
  // The place among the words and then the labels.
  std::optional<std::int64_t> Id(std::string_view token) const;
  std::optional<std::int64_t> LabelId(std::string_view label) const;
  std::int64_t SubwordRow(std::string_view ngram) const;  // Before any pruning.
  Subwords SubwordsOf(std::string_view word) const;

  // These three return views of the text.
  static std::vector<std::string_view> Tokenize(std::string_view text);  // A line feed is </s>.
  // What comes before the first word that is </s>. fastText's library reads no further.
  static std::string_view BeforeEndToken(std::string_view text);
  Line ParseLine(std::string_view text) const;  // Up to its first </s>.

  std::vector<float> WordVector(std::string_view word) const;
  std::vector<float> SentenceVector(std::string_view line) const;
  std::vector<float> InputVector(std::size_t row) const;  // Throws std::out_of_range.
  std::vector<float> InputMatrix() const;                 // Decoded, row after row.
  std::vector<float> OutputMatrix() const;
  std::vector<Neighbour> Neighbours(std::string_view word, std::size_t k) const;
  // The words nearest to a - b + c.
  std::vector<Neighbour> Analogy(std::string_view a, std::string_view b, std::string_view c,
                                 std::size_t k) const;

  // The rest throw for a model of word vectors.
  const Classifier& classifier() const;
  // Classifier::Rank without the </s> that ends a line, as fastText ranks one without a line feed.
  std::vector<Classifier::Score> RankUnended(std::string_view text, std::size_t k,
                                             float threshold) const;
  // Without `with_curves`, the curves are empty, and memory does not grow with the file.
  Evaluation Test(const std::string& path, std::size_t k, float threshold, bool with_curves,
                  Context& context) const;

 private:
  struct Impl;
  explicit FastTextModel(std::shared_ptr<const Impl> impl);

  std::shared_ptr<const Impl> impl_;
};

}  // namespace latent
