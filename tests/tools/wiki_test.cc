// MediaWiki dumps as input.
#include <gmock/gmock.h>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

class WikiTest : public test::Sandbox {
 protected:
  WikiTest() {
    Write("dump.xml", R"(<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
<siteinfo><sitename>Test</sitename></siteinfo>
<page><title>Oak &amp; ash</title><ns>0</ns><id>1</id>
  <revision><id>8</id><text>draft</text></revision>
  <revision><id>9</id><comment>typo</comment><text>[[Oak]]&lt;ref&gt;book&lt;/ref&gt;
ash</text></revision></page>
<page><title>Oaks</title><ns>0</ns><id>2</id><redirect title="Oak"/><revision><text>#REDIRECT</text></revision></page>
<page><title>Talk:Oak</title><ns>1</ns><id>3</id><revision><text>quarrel</text></revision></page>
<page><title>Elm</title><ns>0</ns><id>4</id><revision><text>{{stub}}Elm oak</text></revision></page>
</mediawiki>
)");
  }

  const std::string words_ =
      " --min-df 1 -o c && tail -n +2 c_wordids.txt | cut -f 2 | cat - c_docids.txt | xargs";
};

TEST_F(WikiTest, ReadsTheLastRevisionOfEachArticle) {
  EXPECT_EQ(Output("lda-corpus dump.xml" + words_), "ash elm oak 1 2\n");
  EXPECT_EQ(Output("bzip2 <dump.xml | lda-corpus --field text --id-field id" + words_),
            "ash elm oak 1 4\n");
  EXPECT_EQ(
      Output(
          R"({ printf '\xef\xbb\xbf<?xml version="1.0"?>\r\n'; cat dump.xml; } | lda-corpus --field text --id-field title)" +
          words_),
      "ash elm oak Oak & ash Elm\n");
}

TEST_F(WikiTest, ShardsAndPipesGiveWhatTheWholeGives) {
  Output("lda-corpus dump.xml --min-df 1 -o c && lda-train c.mm --topics 1 -o m");
  EXPECT_EQ(Output("lda-infer m <dump.xml"), "1\t2\t1\n2\t2\t1\n");
  EXPECT_EQ(Output("for i in 0 1 2 3; do lda-infer m dump.xml --shard $i/4; done"),
            "1\t2\t1\n2\t2\t1\n");
}

TEST_F(WikiTest, RefusesADamagedDump) {
  EXPECT_TRUE(Fails("head -n 7 dump.xml | lda-corpus -o c", "truncated"));
  EXPECT_TRUE(Fails("sed 's/Elm oak/Elm \\& oak/' dump.xml | lda-corpus -o c", "stdin:9: bad XML"));
  Output("mkdir folder && cp dump.xml folder");
  EXPECT_TRUE(Fails("lda-corpus folder -o c", "--field text"));
}

}  // namespace
}  // namespace latent
