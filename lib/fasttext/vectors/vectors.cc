#include "lib/fasttext/vectors/vectors.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "lib/fasttext/encoder.h"
#include "lib/fasttext/predict/ranking.h"
#include "lib/fasttext/score_kernels.h"
#include "lib/parallel/resources.h"

namespace latent::fasttext {
namespace {

float Norm(const Vector& vector) {
  return std::sqrt(Dot(vector.data(), vector.data(), vector.size()));
}

void AddScaled(float* sum, const Vector& vector, double factor) {
  for (size_t j = 0; j < vector.size(); ++j) sum[j] += static_cast<float>(factor) * vector[j];
}

// Returns false, and adds nothing, for a vector of zeros.
bool AddUnit(float* sum, const Vector& vector) {
  const float norm = Norm(vector);
  if (norm > 0) AddScaled(sum, vector, 1.0 / norm);
  return norm > 0;
}

}  // namespace

Vectors::Vectors(Model model, std::string_view label_prefix)
    : model_(std::move(model)),
      features_(model_.parts(), label_prefix),
      input_(model_.parts().input) {}

// fastText numbers the labels after the words, and so gives a label the row of some n-gram.
Features::Entry Vectors::OwnRow(std::string_view word) const {
  const Features::Entry entry = features_.Find(Token(word));
  if (!entry.known() || !entry.is_label) return entry;
  const size_t row = model_.parts().words.size() + entry.id;
  return row < input_.rows() ? Features::Entry{.id = static_cast<uint32_t>(row)}
                             : Features::Entry();
}

Vector Vectors::OfWord(std::string_view word) const {
  Vector sum(input_.dim());
  size_t count = 0;
  RowBuffer rows([&](std::span<const uint32_t> ids) {
    input_.Add(ids, sum.data());
    count += ids.size();
  });
  features_.AddWord(word, OwnRow(word), rows);
  rows.Flush();
  SumToMean(sum, count);
  return sum;
}

bool Vectors::HasVector(std::string_view word) const {
  if (features_.Find(Token(word)).is_label && !features_.has_subwords()) return false;
  return Norm(OfWord(word)) > 0;
}

Vector Vectors::OfSentence(std::string_view line) const {
  if (model_.parts().settings.kind == formats::ModelKind::kSupervised) {
    ExactEncoder encoder(features_, input_);
    HiddenStats stats;
    const float* hidden = encoder.Encode({&line, 1}, {&stats, 1}).Floats(0);
    return {hidden, hidden + input_.dim()};
  }
  Vector sum(input_.dim());
  size_t count = 0;
  // Here alone, fastText takes NUL for a part of a word.
  constexpr std::string_view kSpaces = " \t\n\v\f\r";
  for (size_t start = 0, end = 0; (start = line.find_first_not_of(kSpaces, end)) != line.npos;) {
    end = line.find_first_of(kSpaces, start);
    count += AddUnit(sum.data(), OfWord(line.substr(start, end - start))) ? 1 : 0;
  }
  SumToMean(sum, count);
  return sum;
}

std::vector<Vectors::Named> Vectors::Ngrams(std::string_view word) const {
  std::vector<Named> ngrams;
  const auto add = [&](std::string_view text, uint32_t row) {
    input_.Read(row, ngrams.emplace_back(Named{std::string(text), Vector(input_.dim())}).vector);
  };
  if (const Features::Entry own = OwnRow(word); own.known()) add(word, own.id);
  features_.SpellSubwords(word, add);
  return ngrams;
}

std::vector<Vectors::Neighbour> Vectors::Neighbours(std::string_view word, size_t k) const {
  return Nearest(OfWord(word), {&word, 1}, k);
}

std::vector<Vectors::Neighbour> Vectors::Analogy(std::span<const std::string_view, 3> words,
                                                 size_t k) const {
  Vector query(input_.dim());
  for (size_t i = 0; i < words.size(); ++i) {
    const Vector vector = OfWord(words[i]);
    AddScaled(query.data(), vector, (i == 1 ? -1.0 : 1.0) / (Norm(vector) + 1e-8));
  }
  return Nearest(query, words, k);
}

std::vector<Vectors::Neighbour> Vectors::Nearest(const Vector& query,
                                                 std::span<const std::string_view> except,
                                                 size_t k) const {
  constexpr size_t kAtOnce = 256;
  const std::vector<formats::CountedToken>& words = model_.parts().words;
  const MutableRows units = UnitVectors();
  const float norm = Norm(query) < 1e-8 ? 1 : Norm(query);
  std::vector<Prediction> predictions;
  TopK best(k, predictions);
  std::array<uint32_t, kAtOnce> ids{};
  std::array<float, kAtOnce> dots{};
  for (size_t first = 0; first < words.size(); first += kAtOnce) {
    const size_t count = std::min(kAtOnce, words.size() - first);
    std::iota(ids.begin(), ids.end(), first);
    DotRows(units, std::span(ids).first(count), query.data(), dots.data(), Rounding::kFastText);
    for (size_t i = 0; i < count; ++i) {
      if (best.Rejects(dots[i] / norm)) continue;
      if (std::find(except.begin(), except.end(), words[ids[i]].text) == except.end())
        best.Add({ids[i], dots[i] / norm});
    }
  }
  best.Finish();

  std::vector<Neighbour> neighbours;
  neighbours.reserve(predictions.size());
  for (const Prediction& prediction : predictions)
    neighbours.push_back({words[prediction.label].text, prediction.log_prob});
  return neighbours;
}

MutableRows Vectors::UnitVectors() const {
  const size_t dim = input_.dim();
  std::call_once(units_made_, [&] {
    const std::vector<formats::CountedToken>& words = model_.parts().words;
    parallel::RequireMemory(static_cast<double>(words.size()) * dim * sizeof(float),
                            "the words' vectors");
    model_.Populate();
    units_ = simd::AlignedArray<float>(words.size() * dim);
    for (size_t word = 0; word < words.size(); ++word)
      AddUnit(&units_[word * dim], OfWord(words[word].text));
  });
  return {units_.data(), dim};
}

}  // namespace latent::fasttext
