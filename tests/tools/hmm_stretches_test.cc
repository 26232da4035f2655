// hmm-viterbi's workers parse stretches of a text and spell their states. With a small
// --chunk-size, one thread does both.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>
#include <string>
#include <vector>

#include "tests/support/hmm_sandbox.h"

namespace latent {
namespace {

class HmmStretches : public test::HmmSandbox {
 protected:
  // Lines of up to `longest` symbols, some of them empty or spelt oddly.
  std::string Text(const std::string& separator, size_t longest) {
    const std::vector<std::string> symbols = {"normal", "cold", "dizzy", "\"cold\"", "dizzy "};
    std::string text = "cold" + separator + "cold\n";
    while (text.size() < 400'000) {
      for (size_t left = random_() % longest; left > 0; --left)
        text += symbols[random_() % (random_() % 500 == 0 ? 5 : 3)] + (left > 1 ? separator : "");
      text += random_() % 9 == 0 ? "\r\n" : "\n";
    }
    return text;
  }

  void ExpectAsOnOneThread(const std::string& flags) const {
    const std::string decode = "hmm-viterbi health.json " + flags;
    EXPECT_EQ(Output(fmt::format("{0} -c 99 -j 1 -o one 2>&1 || : >one; "
                                 "{0} -j 3 -o three 2>&1 || : >three; cmp one three",
                                 decode)),
              Output(fmt::format("for i in 1 2; do {} -c 99 -j 1 -o one 2>&1 || :; done", decode)));
  }

  std::mt19937 random_{1};
};

TEST_F(HmmStretches, GiveTheSameNamesStatesAndScores) {
  for (const char* separator : {" ", ",", "\t"}) {
    for (const size_t longest : {2, 50, 40'000}) {
      SCOPED_TRACE(fmt::format("'{}', {}", separator, longest));
      Write("in", Text(separator, longest));
      Output("hmm-viterbi health.json in");
      ExpectAsOnOneThread("in --format jsonl --scores");
      ExpectAsOnOneThread("in --per file");
    }
  }
  Write("in.csv", Text(",", 3));
  ExpectAsOnOneThread("in.csv --names");
}

TEST_F(HmmStretches, NameTheSamePlaceOfAFault) {
  for (const size_t longest : {50, 40'000}) {
    for (const char* fault : {",fever,", ",,", ",\"cold,"}) {
      std::string text = Text(",", longest);
      text.replace(text.find(',', 100'000 + random_() % 200'000), 1, fault);
      Write("in", text);
      EXPECT_TRUE(Fails("hmm-viterbi health.json in -o out", "position"));
      ExpectAsOnOneThread("in");
      ExpectAsOnOneThread("in --per file");
    }
  }
}

}  // namespace
}  // namespace latent
