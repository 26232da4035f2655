#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "lib/lda/files/matrix_reader.h"
#include "tests/support/sandbox.h"
#include "tests/support/throws.h"

namespace latent::lda {
namespace {

using formats::MatrixEntry;
using Access = MatrixReader::Access;
using Entries = std::vector<MatrixEntry>;

constexpr uint32_t kSide = 3000;

// Documents grow shorter down the file. Some are empty, and some weights are zero.
Entries SkewedEntries() {
  std::mt19937 random(1);
  Entries entries;
  for (uint32_t row = 2; row + 2 < kSide; ++row) {
    for (uint32_t left = random() % (row < 300 ? 400 : 8); left > 0; --left)
      entries.push_back({row, static_cast<uint32_t>(random() % row), 1.0F * (random() % 9)});
  }
  return entries;
}

std::string TextOf(const Entries& entries, std::string_view symmetry = "general") {
  std::string text = fmt::format("%%MatrixMarket matrix coordinate real {0}\n{1} {1} {2}\n",
                                 symmetry, kSide, entries.size());
  for (const MatrixEntry& entry : entries) formats::AppendEntry(entry, text);
  return text;
}

class MatrixShards : public test::Sandbox {
 protected:
  MatrixShards() { context.threads = 2; }

  // Checks that the shards have each entry once, and returns the most that one of them has.
  size_t Cover(const std::string& name, uint32_t count, bool transpose = false,
               Access access = Access::kSeekIfInOrder) {
    MatrixReader whole(Path(name), context, transpose);
    Entries joined;
    uint64_t next_document = 0;
    uint64_t seen = 0;
    size_t most = 0;
    for (uint32_t index = 0; index < count; ++index) {
      MatrixReader matrix(Path(name), context, transpose);
      matrix.KeepShard({index, count}, access);
      EXPECT_EQ(matrix.kept_documents().begin, next_document) << name;
      next_document = matrix.kept_documents().end;
      const Entries own = ByDocument(matrix);
      joined.insert(joined.end(), own.begin(), own.end());
      seen += matrix.entries_seen();
      most = std::max(most, own.size());
    }
    EXPECT_EQ(next_document, whole.documents()) << name;
    EXPECT_EQ(seen, whole.header().entries) << name;
    EXPECT_TRUE(joined == ByDocument(whole)) << name << " in " << count;
    return most;
  }

  static Entries ByDocument(MatrixReader& matrix) {
    Entries all;
    matrix.Read({.consume = [&](size_t /*slot*/, auto some) {
      all.insert(all.end(), some.begin(), some.end());
    }});
    std::stable_sort(all.begin(), all.end(), [](auto a, auto b) { return a.row < b.row; });
    return all;
  }

  Entries entries = SkewedEntries();
};

TEST_F(MatrixShards, AFileInOrderIsCutByBytes) {
  Write("rows", TextOf(entries));
  for (MatrixEntry& entry : entries) std::swap(entry.row, entry.column);
  Write("columns", TextOf(entries));
  Output(
      R"({ printf '\xEF\xBB\xBF'; sed 's/$/\r/; 0~7s/$/\n\n% note/' rows; } | head -c -1 >messy)");
  for (const uint32_t count : {2, 7}) {
    EXPECT_LT(Cover("rows", count), 1.1 * entries.size() / count);
    EXPECT_LT(Cover("messy", count), 1.1 * entries.size() / count);
    EXPECT_LT(Cover("columns", count, true), 1.1 * entries.size() / count);
  }
  Cover("rows", 700);  // Some lie inside one document.
}

TEST_F(MatrixShards, AnyOtherIsScanned) {
  Write("rows", TextOf(entries));
  Write("symmetric", TextOf(entries, "symmetric"));
  Write("array", "%%MatrixMarket matrix array real general\n2 3\n1\n0\n2\n3\n0\n4\n");
  std::rotate(entries.begin(), entries.begin() + 1, entries.end());
  Write("appended", TextOf(entries));
  Output("gzip -1 <rows >packed; tr '\\n' '\\r' <rows >returns; iconv -t utf-16 rows >wide");
  for (const char* name : {"symmetric", "array", "appended", "packed", "returns", "wide"})
    Cover(name, 3);
  Cover("rows", 3, true);
}

TEST_F(MatrixShards, AStrayEntryThatTheSampleMissesIsAnError) {
  entries[10].row = kSide - 1;
  Write("stray", TextOf(entries));
  EXPECT_THROW(Cover("stray", 3), StrayEntry);
  Cover("stray", 3, false, Access::kScan);
}

TEST_F(MatrixShards, MissingEntriesAreFound) {
  Write("rows", TextOf(entries));
  Output("sed 5000d rows >short; sed 5000G rows >spaced");
  Output("sed '5000s/.*//' rows >blanked; sed '5000s/^/ /' rows >indented");
  const auto check = [&](const char* name) {
    MatrixReader matrix(Path(name), context);
    matrix.KeepShard({2, 3});
    matrix.RequireAllEntries();
  };
  check("rows");
  check("spaced");
  check("indented");
  EXPECT_THAT([&] { check("blanked"); }, test::ThrowsWith("truncated"));
  EXPECT_THAT([&] { check("short"); }, test::ThrowsWith("truncated"));
}

}  // namespace
}  // namespace latent::lda
