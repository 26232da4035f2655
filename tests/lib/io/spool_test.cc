#include "lib/io/spool.h"

#include <gtest/gtest.h>

#include <random>

namespace latent::io {
namespace {

TEST(Spool, HoldsWhatAStringWouldAfterAnyAppendsAndTruncations) {
  std::mt19937 random(1);
  for (const size_t memory_limit : {0, 100, 50'000}) {
    Spool spool(memory_limit);
    std::string expected;
    const auto some = [&](size_t most) {
      return std::min<size_t>(most, random() % (2 << random() % 16));
    };
    for (int step = 0; step < 2000; ++step) {
      if (random() % 2 == 0) {
        expected.resize(expected.size() - some(expected.size()));
        spool.Truncate(expected.size());
      } else {
        const std::string bytes(some(SIZE_MAX), static_cast<char>(step));
        spool.Append(bytes);
        expected += bytes;
      }
      const size_t offset = expected.size() - some(expected.size());
      std::string read(some(expected.size() - offset), '?');
      spool.ReadAt(offset, read);
      ASSERT_TRUE(read == expected.substr(offset, read.size())) << memory_limit << ", " << step;
    }
  }
}

}  // namespace
}  // namespace latent::io
