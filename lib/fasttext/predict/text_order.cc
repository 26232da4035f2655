#include "lib/fasttext/predict/text_order.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace latent::fasttext {
namespace {

constexpr size_t kSampleBytes = 1024;
constexpr size_t kSampleTexts = 16;
constexpr size_t kMaxLeafTexts = 4;
constexpr int kMaxDepth = 9;

// The square root of each byte's frequency, which gives rare letters their say.
using Profile = std::array<float, 256>;

Profile ProfileOf(std::string_view text) {
  text = text.substr(0, kSampleBytes);
  std::array<uint16_t, Profile().size()> counts{};
  for (const char byte : text) ++counts[static_cast<uint8_t>(byte)];
  const float share = 1 / static_cast<float>(text.size() + 1);
  Profile profile;
  std::ranges::transform(counts, profile.begin(),
                         [&](int count) { return std::sqrt(count * share); });
  return profile;
}

// Splits the texts at the mean of the byte that varies most in a sample, and then each part.
void Split(std::span<uint32_t> texts, std::span<const Profile> profiles, int depth) {
  if (texts.size() <= kMaxLeafTexts || depth == kMaxDepth) return;
  Profile sums{};
  Profile spreads{};
  const size_t samples = std::min(texts.size(), kSampleTexts);
  for (size_t i = 0; i < samples; ++i) {
    const Profile& profile = profiles[texts[i * texts.size() / samples]];
    for (size_t byte = 0; byte < profile.size(); ++byte) {
      sums[byte] += profile[byte];
      spreads[byte] += profile[byte] * profile[byte];
    }
  }
  const auto count = static_cast<float>(samples);
  for (size_t byte = 0; byte < sums.size(); ++byte)
    spreads[byte] -= sums[byte] * sums[byte] / count;
  const size_t byte = std::ranges::max_element(spreads) - spreads.begin();
  // A stable partition keeps what order the input has.
  const auto above = std::ranges::stable_partition(
      texts, [&](uint32_t text) { return profiles[text][byte] * count < sums[byte]; });
  Split(texts.first(texts.size() - above.size()), profiles, depth + 1);
  Split(above, profiles, depth + 1);
}

}  // namespace

std::vector<uint32_t> OrderByLanguage(std::span<const std::string_view> texts) {
  std::vector<uint32_t> order(texts.size());
  std::iota(order.begin(), order.end(), 0);
  if (texts.size() <= kMaxLeafTexts) return order;
  std::vector<Profile> profiles;
  profiles.reserve(texts.size());
  for (const std::string_view text : texts) profiles.push_back(ProfileOf(text));
  Split(order, profiles, 0);
  return order;
}

}  // namespace latent::fasttext
