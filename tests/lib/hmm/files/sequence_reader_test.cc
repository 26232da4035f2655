#include "lib/hmm/files/sequence_reader.h"

#include <gmock/gmock.h>

#include <string>
#include <utility>

#include "tests/support/sandbox.h"
#include "tests/support/throws.h"

namespace latent::hmm {
namespace {

using Sequences = test::Sandbox;

TEST_F(Sequences, AnErrorKeepsItsFlagOutOfItsCause) {
  const std::pair<const char*, SequenceOptions> cases[] = {
      {"a b,c\n", {}},
      {"a,,b\n", {}},
      {"a\nb\n", {}},
      {"[0, 1]\n", {}},
      {"<mediawiki>\n<page>\n", {}},
      {"@read\nACGT\n+\nIIII\n", {}},
      {">caf\xE9\nACGT\n", {}},
      {">10 <5\n", {}},
      {"u1,a,b\nu2,b,a\n", {}},
      {"s\na\nb\n", {.field = "s"}},
      {"s\na b\n", {.per = SequenceOptions::Per::kFile, .field = "s"}},
      {"s\ncaf\xE9 x\n", {.field = "s"}},
      {"s\ncaf\xE9 x\n", {.field = "s", .errors = {data::OnError::kSkip}}}};
  for (const auto& each : cases) {
    const auto read = [&] {
      formats::Alphabet symbols;
      SequenceReader reader({Write("in", each.first)}, SymbolCoder::Growing(symbols), each.second,
                            context);
      for (SequenceBatch batch; reader.Next(batch, 100);) {
      }
      reader.Conclude();
    };
    EXPECT_THAT(read, test::ThrowsWithRemedy(" --")) << each.first;
  }
}

}  // namespace
}  // namespace latent::hmm
