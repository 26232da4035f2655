#include "formats/string_table.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace latent::formats {
namespace {

TEST(StringTable, NumbersAnyBytesAsAMapDoes) {
  std::mt19937 random(1);
  StringTable table;
  std::map<std::string, uint32_t> expected;
  for (int trial = 0; trial < 100'000; ++trial) {
    std::string text(random() % 20, '\0');
    for (char& c : text) c = "\0a\xff"[random() % 3];
    const auto [known, is_new] = expected.emplace(text, expected.size());
    ASSERT_EQ(table.Find(text), is_new ? StringTable::kAbsent : known->second);
    ASSERT_EQ(table.Add(text), known->second);
    ASSERT_EQ(table[known->second], text);
  }
  table.Clear();
  EXPECT_EQ(table.size(), 0);
  EXPECT_EQ(table.Find(""), StringTable::kAbsent);
}

}  // namespace
}  // namespace latent::formats
