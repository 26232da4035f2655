// The man pages and the bash completion that the build makes.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

using testing::HasSubstr;

class ManPages : public test::Sandbox {
 protected:
  void SetUp() override {
    if (!HasProgram("groff")) GTEST_SKIP() << "groff is not installed";
    std::filesystem::create_symlink(test::BuildPath("share/man"), Path("man"));
  }

  std::string Rendered(const std::string& page) const {
    return Output("groff -man -ww -Tutf8 -P-cbou -rLL=200n man/" + page);
  }
};

TEST_F(ManPages, EachIsWellFormedAndHasEveryFlagAndExampleOfTheHelp) {
  const std::string overview = Rendered("man7/latent.7");
  for (const auto& entry : std::filesystem::directory_iterator(test::BuildPath("bin"))) {
    const std::string tool = entry.path().filename();
    EXPECT_THAT(overview, HasSubstr(tool + "(1)"));
    Write("page", Rendered("man1/" + tool + ".1"));
    if (tool == "lda-train-mpi") continue;  // Its --help starts MPI.
    Write("help", Output(tool + " --help"));
    EXPECT_EQ(Output(R"({ grep -oE '^  -[^ ]+' help | tr , '\n'; sed '1,/^Example:/d' help; } |
                        while read -r text; do grep -qwF -e "$text" page || echo "$text"; done)"),
              "")
        << tool;
  }
}

TEST_F(ManPages, SubcommandsHaveTheirArguments) {
  const std::string page = Rendered("man1/ft-compat.1");
  EXPECT_THAT(page, HasSubstr("ft-compat test-label [OPTIONS] MODEL FILE [K] [THRESHOLD]"));
  EXPECT_THAT(page, HasSubstr("--qnorm"));
}

class Completion : public test::Sandbox {
 protected:
  void SetUp() override {
    if (!HasProgram("script")) GTEST_SKIP() << "script is not installed";
    Write("my model.bin", "");
    Write("corpus.txt", "");
    Write("corpora/one", "");
  }

  // Types the line into an interactive bash, and returns it as bash would run it. \t is the key.
  std::string Typed(const std::string& line) const {
    Write(".keys", fmt::format("source '{}'/{}\n{}\001echo >.line \nexit\n",
                               test::BuildPath("share/bash-completion/completions"),
                               line.substr(0, line.find(' ')), line));
    Output("INPUTRC=/dev/null HISTFILE= TERM=dumb script -qec 'bash --norc -i' /dev/null < .keys");
    return Output("tr -d '\\n' < .line");
  }
};

TEST_F(Completion, FlagsWithOneDashOrTwo) {
  EXPECT_EQ(Typed("ft-predict --exa\t--sp\tb\t"), "ft-predict --exact --split-by-label");
  EXPECT_EQ(Typed("ft-train -wordN\t2 --epo\t"), "ft-train -wordNgrams 2 --epoch");
}

TEST_F(Completion, TheValuesOfAFlag) {
  EXPECT_EQ(Typed("hmm-viterbi --format b\t--on-error=s\t-per f\t"),
            "hmm-viterbi --format bed --on-error=skip -per file");
  EXPECT_EQ(Typed("lda-train --alpha as\t--topics m\t"), "lda-train --alpha asymmetric --topics m");
}

TEST_F(Completion, FilesAndFolders) {
  EXPECT_EQ(
      Typed("ft-predict --prob m\tcorpus\t-k 2 m\t--split-by-label c\t"),
      "ft-predict --prob my model.bin corpus.txt -k 2 my model.bin --split-by-label corpora/");
  EXPECT_EQ(Typed("lda-corpus --stop-words e\t-o corpus\t"),
            "lda-corpus --stop-words english -o corpus.txt");
}

TEST_F(Completion, SubcommandsAndTheirOwnArguments) {
  EXPECT_EQ(Typed("ft-compat du\tm\ta\t"), "ft-compat dump my model.bin args");
  EXPECT_EQ(Typed("ft-compat sup\t-los\th\t"), "ft-compat supervised -loss hs");
  EXPECT_EQ(Typed("ft-compat nn -los\t"), "ft-compat nn -los");
}

}  // namespace
}  // namespace latent
