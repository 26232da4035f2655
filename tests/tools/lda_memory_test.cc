// lda-train's peak resident size under --max-memory, as the kernel reports it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

class LdaMemory : public test::Sandbox {
 protected:
  void SetUp() override {
    if (!CanMeasureMemory()) GTEST_SKIP() << "needs GNU time, and no sanitizer";
  }

  // Each document has 20 terms of 50 tokens, from one of 50 topics.
  void WriteMatrix(int documents) const {
    std::string text = fmt::format("%%MatrixMarket matrix coordinate integer general\n{} 1000 {}\n",
                                   documents, 20 * documents);
    for (int row = 0; row < documents; ++row) {
      for (int term = 1; term <= 20; ++term)
        text += fmt::format("{} {} 50\n", row + 1, row % 50 * 20 + term);
    }
    Write("in.mm", text);
  }

  // The limit that a refusal advises, in megabytes.
  int Advice(const std::string& command) const {
    const test::Outcome refusal = Shell(command + " --max-memory 20M");
    EXPECT_EQ(refusal.status, 1);
    EXPECT_THAT(refusal.err, testing::HasSubstr("too little for"));
    return std::stoi(refusal.err.substr(refusal.err.rfind("--max-memory ") + 13));
  }

  void ExpectAdviceToHold(const std::string& flags, int most_megabytes) const {
    const std::string command = "lda-train in.mm -q -j 2 " + flags;
    const int limit = Advice(command + " -o limited");
    EXPECT_LT(limit, most_megabytes);
    EXPECT_LE(PeakMegabytes(":", fmt::format("{} -o limited --max-memory {}M", command, limit)),
              limit);
    Output(command + " -o free && cmp free limited");
  }
};

TEST_F(LdaMemory, ARefusalNamesALimitThatHolds) {
  WriteMatrix(2000);
  ExpectAdviceToHold("--topics 500 --passes 1", 100);
  ExpectAdviceToHold("--topics 50 --algorithm gibbs --sweeps 2", 100);
}

using SlowLdaMemory = LdaMemory;

// The tokens alone would take 2,000 MB.
TEST_F(SlowLdaMemory, GibbsSamplingKeepsItsTokensInAFile) {
  WriteMatrix(200'000);
  ExpectAdviceToHold("--topics 50 --algorithm gibbs --sweeps 2", 1400);
}

}  // namespace
}  // namespace latent
