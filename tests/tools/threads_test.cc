// Every tool on inputs of many blocks, with few threads and with far too many.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>

#include "tests/support/job_sandbox.h"

namespace latent {
namespace {

using AnyThreads = test::JobSandbox;
INSTANTIATE_TEST_SUITE_P(Tools, AnyThreads, testing::ValuesIn(test::Jobs()),
                         testing::PrintToStringParamName());

TEST_P(AnyThreads, GiveTheSameFilesOrAsGoodAModel) {
  Prepare(10'000);
  const test::Snapshot alone = Result(1);
  ASSERT_FALSE(alone.empty());
  for (const int threads : {2, 7, 64}) {
    SCOPED_TRACE(fmt::format("on {} threads", threads));
    const test::Snapshot shared = Result(threads);
    if (GetParam().ignores_threads()) {
      EXPECT_TRUE(shared == alone);
    } else {
      EXPECT_EQ(shared.size(), alone.size());
      Output(GetParam().judge);
    }
  }
}

using Environment = test::Sandbox;

TEST_F(Environment, ChoosesTheDefaultThreads) {
  const auto threads_of = [&](const std::string& flags) {
    return std::stoi(Output(fmt::format(R"(coproc {{ LATENT_THREADS=12 exec hmm-viterbi '{}' {}; }}
        echo cold >&"${{COPROC[1]}}"; read -r <&"${{COPROC[0]}}"
        ls /proc/$COPROC_PID/task | wc -l)",
                                        test::SourcePath("docs/examples/health.json"), flags)));
  };
  EXPECT_GE(threads_of(""), 12);
  EXPECT_LT(threads_of("-j 2"), 10);
  for (const std::string bad : {"0", "many", "4x", "99999"}) {
    EXPECT_TRUE(Fails("LATENT_THREADS=" + bad + " lda-corpus -o c", "LATENT_THREADS: ", 2));
  }
}

TEST_F(Environment, ChoosesTheSimdTarget) {
  EXPECT_TRUE(Fails("LATENT_SIMD=mmx ft-predict --version", "'mmx' is not among", 2));
#ifdef __x86_64__
  EXPECT_THAT(Output("LATENT_SIMD=scalar ft-predict --version"),
              testing::ContainsRegex("SCALAR|EMU128"));
#endif
}

}  // namespace
}  // namespace latent
