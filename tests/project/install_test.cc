#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

using Install = test::Sandbox;

TEST_F(Install, TheInstalledToolsCanBeMovedAndRunTheDemo) {
  Output(fmt::format("cmake --install '{}' --prefix first; mv first moved", test::BuildPath("")));
  EXPECT_THAT(Output("ldd moved/bin/ft-predict"), testing::ContainsRegex("liblatent[^\n]*/moved/"));

  const std::string demo = Output(fmt::format("'{}' moved/bin", test::SourcePath("scripts/demo")));
  for (const char* line :
       {"en [0-9.]+\tWhere", "de [0-9.]+\tDie", "fr [0-9.]+\tNous", "es [0-9.]+\tMis"}) {
    EXPECT_THAT(demo, testing::ContainsRegex(line));
  }
  EXPECT_THAT(demo, HasSubstr("telescope"));
  EXPECT_THAT(demo, HasSubstr("\nhealthy healthy fever\n"));
}

TEST_F(Install, TheLibraryExportsOnlyItsInterfaceAndLeavesTheCommandLineOut) {
  const std::string library = test::BuildPath("lib/liblatent.so");
  const std::string symbols = Output("nm -DC --defined-only -j " + library);
  EXPECT_THAT(symbols, HasSubstr("latent::Classifier::Labels"));
  Write("symbols", symbols);
  EXPECT_EQ(
      Output("grep -vE '^((typeinfo|typeinfo name|vtable) for )?latent::[A-Z]' symbols || true"),
      "");
  EXPECT_EQ(Output("{ nm -C " + library + "; ldd " + library +
                   "; } | grep -E 'spdlog|CLI::|latent::cli' || true"),
            "");
}

TEST_F(Install, TheBundleNeedsOnlyTheCLibraryWhereverItIsMoved) {
  Output(fmt::format(
      "cmake --install '{}' --component bundle --prefix first; mkdir moved; tar cC first . | "
      "tar xC moved; rm -r first",
      test::BuildPath("")));
  const std::string from_elsewhere = Output(R"(
      for tool in moved/bin/*; do [[ $tool == *-mpi ]] || ldd $tool; done |
        awk '/=>/ && !/\/moved\// && !/^\s*ld-linux/ { print $1 }' | sort -u)");
  EXPECT_EQ(from_elsewhere, "libc.so.6\nlibm.so.6\n");
  EXPECT_THAT(Output(fmt::format("'{}' moved/bin", test::SourcePath("scripts/demo"))),
              HasSubstr("\nhealthy healthy fever\n"));
}

}  // namespace
}  // namespace latent
