#include "lib/fasttext/quantize/centroid_kernel.h"

#include <algorithm>
#include <cmath>

#include "formats/fasttext/fasttext_model.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/fasttext/quantize/centroid_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::fasttext::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void FindNearestCentroids(const float* points, size_t stride, size_t width, const float* centroids,
                          std::span<uint8_t> codes) {
  const hn::CappedTag<float, 16> d;
  constexpr size_t kLanes = hn::MaxLanes(d);
  constexpr size_t kVectors = 4;
  static_assert(kPointsAtOnce % (kVectors * kLanes) == 0);

  for (size_t first = 0; first < codes.size(); first += kVectors * kLanes) {
    hn::Vec<decltype(d)> least[kVectors];
    hn::Vec<decltype(d)> nearest[kVectors];
    for (size_t v = 0; v < kVectors; ++v) {
      least[v] = hn::Set(d, INFINITY);
      nearest[v] = hn::Zero(d);
    }
    const auto square = [&](size_t v, const float* centroid, size_t j) HWY_ATTR {
      const auto gap =
          hn::Sub(hn::LoadU(d, points + j * stride + first + v * kLanes), hn::Set(d, centroid[j]));
      return hn::Mul(gap, gap);
    };
    auto number = hn::Zero(d);
    for (int c = 0; c < formats::ProductQuantizer::kCentroids; ++c) {
      const float* centroid = centroids + c * width;
      hn::Vec<decltype(d)> distance[kVectors];
      for (size_t v = 0; v < kVectors; ++v) distance[v] = square(v, centroid, 0);
      for (size_t j = 1; j < width; ++j) {
        for (size_t v = 0; v < kVectors; ++v)
          distance[v] = hn::Add(distance[v], square(v, centroid, j));
      }
      for (size_t v = 0; v < kVectors; ++v) {
        nearest[v] = hn::IfThenElse(hn::Lt(distance[v], least[v]), number, nearest[v]);
        least[v] = hn::Min(distance[v], least[v]);
      }
      number = hn::Add(number, hn::Set(d, 1));
    }
    float numbers[kVectors * kLanes];
    for (size_t v = 0; v < kVectors; ++v) hn::StoreU(nearest[v], d, numbers + v * kLanes);
    std::copy_n(numbers, std::min(kVectors * kLanes, codes.size() - first), &codes[first]);
  }
}

}  // namespace latent::fasttext::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::fasttext {

HWY_EXPORT(FindNearestCentroids);

void FindNearestCentroids(const float* points, size_t stride, size_t width, const float* centroids,
                          std::span<uint8_t> codes) {
  HWY_DYNAMIC_DISPATCH(FindNearestCentroids)(points, stride, width, centroids, codes);
}

}  // namespace latent::fasttext
#endif
