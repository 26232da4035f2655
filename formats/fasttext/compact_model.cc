#include "formats/fasttext/compact_model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "formats/container.h"
#include "formats/file_kind.h"
#include "formats/format_error.h"

namespace latent::formats {
namespace {

constexpr uint32_t kVersion = 2;
constexpr float kMaxHalf = 65504;

uint16_t ToHalf(float value) {
  const uint32_t bits = std::bit_cast<uint32_t>(std::abs(value));
  // A normal half is the float's top bits, rebiased and rounded to even. A subnormal one appears
  // in the low bits when the hardware rounds the sum with 0.5.
  const uint32_t normal = (bits - (112 << 23) + 0xFFF + (bits >> 13 & 1)) >> 13;
  const uint32_t subnormal =
      std::bit_cast<uint32_t>(std::abs(value) + 0.5F) - std::bit_cast<uint32_t>(0.5F);
  return (std::bit_cast<uint32_t>(value) >> 16 & 0x8000) | (bits < 113 << 23 ? subnormal : normal);
}

// The bits of magnitudes order like the magnitudes, with NaN above all, and compare faster.
float LargestMagnitude(std::span<const float> values) {
  int32_t largest = 0;
  for (const float value : values)
    largest = std::max(largest, std::bit_cast<int32_t>(std::abs(value)));
  return std::bit_cast<float>(largest);
}

}  // namespace

bool EncodeCompactRow(RowType type, std::span<const float> values, char* row) {
  const float largest = LargestMagnitude(values);
  if (!(largest <= kMaxHalf)) return false;
  if (type == RowType::kHalf) {
    for (size_t j = 0; j < values.size(); ++j) {
      const uint16_t half = ToHalf(values[j]);
      std::memcpy(row + j * sizeof half, &half, sizeof half);
    }
    return true;
  }
  constexpr float kRounder = 0x1.8p23F;  // Adding it leaves no bits for a fraction.
  const float scale = largest < 1e-30F ? 0 : largest / INT8_MAX;
  const float inverse = scale == 0 ? 0 : 1 / scale;
  std::memcpy(row, &scale, sizeof scale);
  for (size_t j = 0; j < values.size(); ++j) {
    row[sizeof scale + j] =
        static_cast<char>(static_cast<int>(values[j] * inverse + kRounder - kRounder));
  }
  return true;
}

void WriteCompactModel(const FastTextModel& model, const ByteSink& sink) {
  const auto& input = std::get<CompactMatrix>(model.input);
  std::string rest;
  WriteFastTextModel(model, [&](std::string_view bytes) { rest += bytes; });
  std::vector<Section> sections = {
      {"TYPE", AsBytes(std::span(&input.type, 1))}, {"MODL", rest}, {"ROWS", input.values}};
  const std::string made = model.provenance ? FormatProvenance(*model.provenance) : "";
  if (!made.empty()) sections.push_back({"MADE", made});
  WriteContainer(kCompactModel, made.empty() ? 1 : kVersion, sections, sink);
}

FastTextModel ParseCompactModel(std::string_view bytes) {
  const Container container(bytes, kCompactModel, kVersion);
  const RowType type = container.RequireArray<RowType>("TYPE", 1).front();
  if (type != RowType::kHalf && type != RowType::kInt8)
    throw FormatError("damaged: unknown type of rows");
  FastTextModel model = ParseFastTextModel(
      container.Require("MODL"), CompactMatrix{.type = type, .values = container.Require("ROWS")});
  if (const auto made = container.Find("MADE")) model.provenance = ParseProvenance(*made);
  return model;
}

}  // namespace latent::formats
