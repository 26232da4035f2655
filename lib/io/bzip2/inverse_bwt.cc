#include "lib/io/bzip2/inverse_bwt.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace latent::io::bzip2 {
namespace {

constexpr uint32_t kSpacing = 256;
constexpr uint32_t kWalkers = 16;

}  // namespace

void InverseBwt::Invert(const BwtBlock& sorted, std::string& text) {
  const uint32_t offset = sorted.origin % kSpacing;
  Link(sorted);
  WalkStretches(offset);

  // The path of a text that repeats itself is a shorter circle, which is followed round and round.
  text.resize(links_.size());
  for (size_t size = 0, rotation = sorted.origin; size < text.size();) {
    const Stretch& stretch = stretches_[rotation / kSpacing];
    if (rotation % kSpacing == offset && stretch.size > 0) {
      size += walked_.copy(&text[size], std::min<size_t>(stretch.size, text.size() - size),
                           stretch.first_byte);
      rotation = stretch.next_rotation;
    } else {
      text[size++] = static_cast<char>(links_[rotation]);
      rotation = links_[rotation] >> 8;
    }
  }
}

void InverseBwt::Link(const BwtBlock& sorted) {
  std::array<uint32_t, 256> places;
  std::exclusive_scan(sorted.counts.begin(), sorted.counts.end(), places.begin(), 0U);
  links_.resize(sorted.last_bytes.size());
  uint32_t rotation = 0;
  for (const char last : sorted.last_bytes) {
    const auto byte = static_cast<uint8_t>(last);
    links_[places[byte]++] = rotation++ << 8 | byte;
  }
}

// Stops when a step might leave a walker without a stretch. No rotation is met twice, so each
// walker needs only its share of the bytes.
void InverseBwt::WalkStretches(uint32_t offset) {
  const uint32_t whole = links_.size() / kSpacing;
  const uint32_t share = links_.size() / kWalkers;
  stretches_.assign(whole + 1, {});
  walked_.resize(links_.size());
  if (whole < kWalkers) return;

  std::array<uint32_t, kWalkers> rotations;
  std::array<Stretch*, kWalkers> current;
  uint32_t started = 0;
  const auto start = [&](uint32_t walker, uint32_t first_byte) {
    rotations[walker] = started * kSpacing + offset;
    current[walker] = &stretches_[started++];
    current[walker]->first_byte = first_byte;
  };
  for (uint32_t walker = 0; walker < kWalkers; ++walker) start(walker, walker * share);

  const uint32_t* const links = links_.data();
  char* const walked = walked_.data();
  for (uint32_t step = 0; started + kWalkers <= whole; ++step) {
    for (uint32_t walker = 0, byte = step; walker < kWalkers; ++walker, byte += share) {
      const uint32_t link = links[rotations[walker]];
      walked[byte] = static_cast<char>(link);
      rotations[walker] = link >> 8;
      if ((link >> 8) % kSpacing != offset) [[likely]]
        continue;
      current[walker]->size = byte + 1 - current[walker]->first_byte;
      current[walker]->next_rotation = link >> 8;
      start(walker, byte + 1);
    }
  }
}

}  // namespace latent::io::bzip2
