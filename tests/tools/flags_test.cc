// One idea has one flag, and a flag that would do nothing is refused.
#include <gmock/gmock.h>

#include <initializer_list>
#include <utility>

#include "tests/support/fasttext_sandbox.h"
#include "tests/support/topics_sandbox.h"

namespace latent {
namespace {

using Pairs = std::initializer_list<std::pair<const char*, const char*>>;

using IdleFlags = test::Sandbox;

TEST_F(IdleFlags, AreRefusedBeforeAnyFileIsOpened) {
  for (const auto& [script, cause] :
       Pairs{{"ft-train -input t -output m -cropUnit word", "--cropUnit needs --cropProb"},
             {"ft-train -input t -output m -autotune-duration 1", "needs --autotune-validation"},
             {"ft-quantize m -input t -retrain -o out", "--retrain needs --cutoff"},
             {"ft-quantize m --rows f16 -qnorm -o out", "--rows excludes --qnorm"},
             {"ft-quantize m -label @ -o out", "--label-prefix needs --retrain"},
             {"ft-eval m t --json --format text", "--format excludes --json"},
             {"ft-vectors m -k 3", "-k needs --neighbours or --analogies"},
             {"ft-vectors m --sentences --analogies", "--sentences excludes --analogies"},
             {"lda-train c --topics 2 --batch --async -o m", "--batch excludes --async"},
             {"lda-topics m --json --top-documents 2", "--top-documents needs --corpus"},
             {"lda-topics m --vocab ids", "words come from lda-train --vocab"},
             {"lda-topics m --field text", "--field needs --corpus"},
             {"lda-topics m --corpus c",
              "--corpus needs --format json, html, pyldavis or prevalence"},
             {"lda-topics m --matrix --top 3", "--top does not apply"},
             {"hmm-chunk --unchunk c --chunk-size 9", "--chunk-size excludes --unchunk"},
             {"hmm-train --tagged ''", "--tagged: the file name is empty"}}) {
    EXPECT_TRUE(Fails(script, cause, 2));
  }
}

using FastTextFlags = test::FastTextSandbox;

TEST_F(FastTextFlags, FtCompatIgnoresWhatFastTextIgnores) {
  Output(R"(train="ft-compat supervised -input train.txt -dim 4 -epoch 1 -thread 1"
            $train -output plain
            $train -output idle -cropMax 9 -autotune-duration 1 -autotune-modelsize 2M -qnorm
            cmp plain.bin idle.bin)");
}

TEST_F(FastTextFlags, SpellingsAgree) {
  Output(R"(sed s/__label__/@/g train.txt > at.txt
            ft-train -input at.txt -dim 4 -epoch 1 -thread 1 -label @ -output a
            ft-train --input at.txt --dim 4 --epoch 1 -j 1 --label-prefix @ -o b
            cmp a.bin b.bin
            ft-eval a.bin at.txt --label-prefix @ --format json > report
            ft-eval a.bin at.txt --label-prefix @ --json | cmp - report)");
  EXPECT_THAT(Read("report"), testing::StartsWith("{"));
}

using TopicFlags = test::TopicsSandbox;

TEST_F(TopicFlags, SpellingsAgree) {
  Output(R"(lda-train in.mm --vocab ids --topics 2 --passes 1 --chunksize 7 -q -o m
            lda-train in.mm --vocab ids --topics 2 --passes 1 --chunk-size 7 -q -o n
            cmp m n)");
  for (const auto& [format, shorthand] :
       Pairs{{"text", ""},
             {"json", "--json"},
             {"html", "--html"},
             {"mm", "--matrix"},
             {"pyldavis --corpus in.mm", "--pyldavis --corpus in.mm"}}) {
    EXPECT_EQ(Output(std::string("lda-topics m --format ") + format),
              Output(std::string("lda-topics m ") + shorthand));
  }
}

}  // namespace
}  // namespace latent
