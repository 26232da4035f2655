#include "lib/fasttext/encoder.h"

#include <algorithm>

namespace latent::fasttext {

ExactEncoder::ExactEncoder(const Features& features, const InputRows& input)
    : input_(input), walker_(features, [this](std::span<const uint32_t> ids) {
        input_.Add(ids, sum_);
        rows_ += ids.size();
      }) {}

RowView ExactEncoder::Encode(std::span<const std::string_view> texts,
                             std::span<HiddenStats> stats) {
  hidden_.Reserve(texts.size() * input_.dim());
  const MutableRows hidden{hidden_.data(), input_.dim()};
  for (size_t i = 0; i < texts.size(); ++i) {
    sum_ = hidden[i];
    rows_ = 0;
    std::fill_n(sum_, hidden.dim, 0.0F);
    walker_.Walk(texts[i]);
    SumToMean({sum_, hidden.dim}, rows_);
    stats[i] = {.rows = rows_};
  }
  return hidden.view();
}

std::vector<double> EncodeInDouble(const Features& features, const InputRows& input,
                                   std::string_view text) {
  std::vector<double> hidden(input.dim());
  uint64_t rows = 0;
  ExampleWalker(features, [&](std::span<const uint32_t> ids) {
    input.Add(ids, hidden.data());
    rows += ids.size();
  }).Walk(text);
  for (double& component : hidden) component /= static_cast<double>(std::max<uint64_t>(rows, 1));
  return hidden;
}

}  // namespace latent::fasttext
