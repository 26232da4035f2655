#include "tests/support/shard_sandbox.h"

#include <fmt/format.h>

#include <array>

namespace latent::test {

std::string ShardSandbox::Joined(std::string_view command, uint32_t count,
                                 std::string_view pipe) const {
  return Output(fmt::format("for ((i = 0; i < {1}; ++i)); do {0} -j 2 --shard $i/{1}; done {2}",
                            command, count, pipe));
}

void ShardSandbox::ExpectAsOneRun(const std::string& command, uint32_t count) const {
  EXPECT_TRUE(Joined(command, count) == Output(command)) << command << " in " << count;
}

std::string ShardSandbox::RandomFiles(const std::function<std::string(size_t)>& make_text) {
  constexpr std::array kSavings = {"cat",
                                   "head -c -1",
                                   R"(sed 's/$/\r/')",
                                   R"(tr '\n' '\r')",
                                   R"({ printf '\xEF\xBB\xBF'; cat; })",
                                   "iconv -f utf-8 -t utf-16",
                                   "gzip",
                                   "bzip2",
                                   "zstd -q"};
  std::string names;
  for (uint32_t file = random() % 4; file < 4; ++file) {
    Write("clean", make_text(std::array{0, 1, 5, 60, 200}[random() % 5]));
    Output(fmt::format("{} <clean >in{}", kSavings[random() % kSavings.size()], file));
    names += fmt::format(" in{}", file);
  }
  return names;
}

}  // namespace latent::test
