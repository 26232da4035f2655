#include "lib/hmm/sequence_store.h"

#include <gmock/gmock.h>

#include "tests/support/throws.h"

namespace latent::hmm {
namespace {

using testing::ElementsAre;

TEST(SequenceStore, GivesBackNamesAndSlicesFromMemoryOrDisk) {
  for (const size_t limit : {0, 100, 1 << 20}) {
    SequenceStore store(limit, "");
    store.Add("a", {{"a", 1}}, std::vector<Symbol>{1, 2});
    store.Add("a", {{"a", 5}}, {});
    store.Add("b", {.name = {"record"}, .ends = false}, std::vector<Symbol>{3, 4});
    store.Add("b", {.begins = false}, std::vector<Symbol>{5, 6});
    store.Add("b", {.name = {"unfinished"}, .ends = false}, std::vector<Symbol>{7});
    ASSERT_EQ(store.size(), 3);
    EXPECT_EQ(store.Place(1).input + " " + store.Place(1).name.Text(), "a a:5");
    EXPECT_EQ(store.Place(2).input + " " + store.Place(2).name.Text(), "b record");

    std::vector<std::vector<size_t>> lengths;
    std::vector<Symbol> symbols;
    for (SequenceStore::Slice slice; store.CutNext(3, slice);) {
      lengths.push_back(slice.lengths);
      store.Read(slice.start, slice.end - slice.start, symbols);
    }
    EXPECT_THAT(lengths, ElementsAre(ElementsAre(2, 0), ElementsAre(3), ElementsAre(1)));
    EXPECT_THAT(symbols, ElementsAre(6));
  }
}

TEST(SequenceStore, SpillsManySequencesEvenIfTheyAreEmpty) {
  SequenceStore store(1000, "/absent");
  const auto add_many = [&] {
    for (uint64_t line = 1; line < 1000; ++line) store.Add("a", {{"a", line}}, {});
  };
  EXPECT_THAT(add_many, test::ThrowsWith("temporary file in /absent"));
}

}  // namespace
}  // namespace latent::hmm
