#include "lib/data/spool_queue.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace latent::data {
namespace {

TEST(SpoolQueue, KeepsTheOrderInMemoryAndOnDisk) {
  std::mt19937 random(1);
  SpoolQueue queue("", 10'000);
  std::string pushed;
  std::string popped;
  for (int round = 0; round < 500; ++round) {
    const std::string bytes(random() % (round % 50 == 0 ? 200'000 : 2000), 'a' + round % 26);
    queue.Push(bytes);
    pushed += bytes;
    if (random() % 3 == 0) popped += queue.Pop();
  }
  queue.DrainTo([&](std::string_view bytes) { popped += bytes; });
  EXPECT_TRUE(popped == pushed);
}

}  // namespace
}  // namespace latent::data
