// What ft-predict and ft-vectors read and write beside plain lines and JSON Lines.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/sandbox.h"

namespace latent {
namespace {

class FtRecords : public test::Sandbox {
 protected:
  FtRecords() {
    Write("train.csv", "t,l\nx,a\ny é,=b c\n");
    Output("ft-train -input train.csv --field t --label-field l -output m -dim 4 -j 1");
    Write("in.csv", "Our export\r\nId;Text\r\n@1;\"x\r\nx\"\r\n;\r\n2; y\r\n3;\r\n");
  }

  // The output, with P for each score.
  std::string Answers(const std::string& script) const {
    return Output("{ " + script + R"(; } | sed -E 's/\b0\.[0-9]+/P/g')");
  }
};

TEST_F(FtRecords, ATableKeepsItsBytesAndGainsColumns) {
  const std::string predict = "ft-predict m.bin in.csv --field text ";
  EXPECT_EQ(Answers(predict),
            "Id;Text;label;score\r\n@1;\"x\r\nx\";a;P\r\n2; y;'=b_c;P\r\n3;;;\r\n");
  EXPECT_EQ(Answers(predict + "--keep '=b c' --rejects rest.csv; cat rest.csv"),
            "Id;Text;label;score\r\n2; "
            "y;'=b_c;P\r\nId;Text;label;score\r\n@1;\"x\r\nx\";a;P\r\n3;;;\r\n");
  EXPECT_EQ(Answers(predict + "--split-by-label out; cat out/a.csv"),
            "Id;Text;label;score\r\n@1;\"x\r\nx\";a;P\r\n");
  EXPECT_EQ(Output(fmt::format("for i in 0 1 2; do {} --shard $i/3; done", predict)),
            Output(predict));
  EXPECT_TRUE(Fails(predict + "--label-name id", "already has a column 'id'"));
}

TEST_F(FtRecords, TheOutputsNameGetsItsFormatOrARefusal) {
  const std::string predict = "ft-predict m.bin in.csv --field text ";
  EXPECT_EQ(Answers(predict + "--id-field id -k 2 | sed -n 1,2p"), "id,labels\n'@1,a P =b_c P\n");
  EXPECT_EQ(Answers(predict + "--id-field id -o o.jsonl; head -1 o.jsonl"),
            "{\"id\":\"@1\",\"label\":\"a\",\"score\":P}\n");
  EXPECT_EQ(Answers("echo y | ft-predict m.bin -o o.tsv; cat o.tsv"),
            "id\tlabel\tscore\n1\t\\=b_c\tP\n");
  for (const std::string& script :
       {predict + "-o new.jsonl", predict + "-o new.parquet",
        predict + "--keep a --rejects new.tsv",
        predict + "--split-by-label new --split-suffix .jsonl",
        std::string("echo x | ft-predict m.bin --keep a -o new.csv"),
        std::string("echo x | ft-vectors m.bin --neighbours -o new.npy")}) {
    EXPECT_TRUE(Fails(script, "cannot write", 2));
  }
}

TEST_F(FtRecords, EachFileOfAFolderIsADocument) {
  Output("mkdir docs; printf 'x\\nx\\n' > docs/1; echo y | gzip > docs/2.gz");
  EXPECT_EQ(Output("ft-predict m.bin docs"), "1\t__label__a\n2.gz\t__label__=b_c\n");
  EXPECT_EQ(Output("ft-predict m.bin docs --keep a"), "docs/1\n");
  EXPECT_EQ(Output("ft-vectors m.bin docs --sentences | head -1"),
            "1\t" + Output("echo x x | ft-vectors m.bin --sentences"));
}

TEST_F(FtRecords, VectorsComeFromAField) {
  EXPECT_EQ(Output("ft-vectors m.bin in.csv --field text --id-field id --sentences -o v.tsv; sed "
                   "-n 2p v.tsv"),
            "2\t" + Output("echo y | ft-vectors m.bin --sentences"));
  EXPECT_TRUE(Fails("ft-vectors m.bin in.csv --sentences", "--field"));
  EXPECT_EQ(Output("echo unseen | ft-vectors m.bin --neighbours"), "unseen\n");
}

TEST_F(FtRecords, InvalidTextIsRefusedUntilItsEncodingIsNamed) {
  Write("latin1.txt", "x\n\xE9\n");
  EXPECT_TRUE(Fails("ft-predict m.bin latin1.txt -o out", "latin1.txt:2: not valid UTF-8"));
  EXPECT_EQ(Output("ft-predict m.bin latin1.txt --encoding latin1 --keep '=b c'"), "é\n");
  EXPECT_EQ(Output("ft-predict m.bin latin1.txt latin1.txt --on-error skip --max-skipped 1 -q"),
            "__label__a\n\n__label__a\n\n");
  EXPECT_EQ(Output("ft-predict m.bin latin1.txt --encoding bytes"),
            Output("ft-compat predict m.bin latin1.txt"));
}

TEST_F(FtRecords, FtVectorsReadsAVecFileAndWritesAMatrix) {
  Write("w.vec",
        "\xEF\xBB\xBF"
        "3 2\r\nx 1 0\r\ny 0.5 0.5\r\nz 0 -1\r\n");
  EXPECT_EQ(Output("echo x | ft-vectors w.vec --neighbours"), "x\ty 0.707107\tz 0\n");
  EXPECT_EQ(Output("echo z new | ft-vectors <(ft-vectors w.vec --vocabulary | gzip)"),
            "z 0 -1 \nnew 0 0 \n");
  const auto matrix = [&](const std::string& script) {
    return Output(
        script +
        " -q -o m.npy; head -c 128 m.npy | grep -ao '(.*)'; od -j 128 -An -f m.npy | xargs");
  };
  EXPECT_EQ(matrix("ft-vectors w.vec --vocabulary"), "(3, 2)\n1 0 0.5 0.5 0 -1\n");
  EXPECT_EQ(
      matrix(
          R"(printf '{"t":"x z"}\n{\n{"t":"z"}\n' | ft-vectors w.vec --sentences --field t --on-error skip --max-skipped 1)"),
      "(3, 2)\n0.5 -0.5 nan nan 0 -1\n");
  EXPECT_EQ(matrix("printf 'z\\n\\nx\\n' | ft-vectors w.vec"), "(3, 2)\n0 -1 0 0 1 0\n");
  EXPECT_TRUE(Fails("echo x y | ft-vectors w.vec -o new.npy", "several words"));
  EXPECT_TRUE(
      Fails("printf '2 1\\nx 1\\nx 2\\n' | ft-vectors - --vocabulary", "'x' has two vectors"));
  Write("short.vec", "2 2\nx 1 0\n");
  EXPECT_TRUE(Fails("ft-vectors short.vec --vocabulary", "declares 2 vectors but holds 1"));
  EXPECT_TRUE(Fails("echo 1 999999999 | ft-vectors - --vocabulary", "dimensions"));
}

}  // namespace
}  // namespace latent
