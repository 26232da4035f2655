// Each kind of model file, cut at every length, and opened as the tools open it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "formats/container.h"
#include "lib/data/data_error.h"
#include "lib/fasttext/files/load.h"
#include "lib/hmm/files/hmm_file.h"
#include "lib/hmm/files/sequence_reader.h"
#include "lib/io/input.h"
#include "lib/lda/files/topic_model_file.h"
#include "tests/support/sandbox.h"
#include "tests/support/throws.h"

namespace latent::data {
namespace {

using Opener = std::function<void(const std::string& path)>;

// For the longer files, since each mapping takes a millisecond or more.
Opener Unmapped(void (*parse)(std::string_view bytes)) {
  return [parse](const std::string& path) {
    io::Context context;
    InFile(path, [&] { parse(io::Input(path, context).ReadAll()); });
  };
}

class Truncation : public test::Sandbox {
 protected:
  void SetUp() override {
    if (!HasProgram("bzip2") || !HasProgram("zstd")) GTEST_SKIP() << "needs bzip2 and zstd";
    Output("'" + test::SourcePath("tests/fuzz/make_seeds") + "' .");
  }

  // The message of every cut file must hold `cause`.
  void ExpectEveryCutRefused(const std::vector<std::string>& seeds, const Opener& open,
                             const std::string& cause = ": truncated") const {
    for (const std::string& seed : seeds) {
      const std::string path = Path(seed);
      ASSERT_NO_THROW(open(path)) << seed;
      for (size_t size = std::filesystem::file_size(path); size-- > 0;) {
        std::filesystem::resize_file(path, size);
        ASSERT_THAT([&] { open(path); },
                    test::ThrowsWith<DataError>(seed + (size == 0 ? ": empty" : cause)))
            << size;
      }
    }
  }
};

TEST_F(Truncation, OfFastTextModels) {
  ExpectEveryCutRefused(
      {"fasttext_model/softmax.bin", "fasttext_model/compact.int8", "fasttext_model/compact.f16"},
      [&](const std::string& path) { return fasttext::LoadModel(path, context); });
  ExpectEveryCutRefused({"fasttext_model/pruned.ftz"}, Unmapped([](std::string_view bytes) {
                          formats::ParseFastTextModel(bytes);
                        }));
}

TEST_F(Truncation, OfTopicModels) {
  ExpectEveryCutRefused({"topic_model/version1.lda", "topic_model/version2.lda"},
                        [&](const std::string& path) { lda::OpenTopicModel(path, context); });
  ExpectEveryCutRefused(
      {"topic_model/three.lda", "topic_model/topics.npy"},
      [&](const std::string& path) { lda::OpenAnyTopics(path, context); }, ":");
}

TEST_F(Truncation, OfCheckpoints) {
  const auto open = Unmapped([](std::string_view bytes) {
    const formats::Container file(bytes, formats::kLdaCheckpoint, 1);
  });
  ExpectEveryCutRefused(
      {"topic_model/version1.vb-checkpoint", "topic_model/version1.gibbs-checkpoint"}, open);
}

TEST_F(Truncation, OfHiddenMarkovModels) {
  const auto open = [this](const std::string& path) { hmm::LoadHmm(path, context); };
  ExpectEveryCutRefused({"hmm_model/old.mahout", "hmm_model/new.mahout"}, open);
  ExpectEveryCutRefused({"hmm_model/health.json", "hmm_model/sparse.json"}, open, ":");
}

TEST_F(Truncation, OfChunkFiles) {
  const auto open = [this](const std::string& path) {
    formats::Alphabet words;
    hmm::SequenceReader reader({path}, hmm::SymbolCoder::Growing(words), {.unchunk = true},
                               context);
    for (hmm::SequenceBatch batch; reader.Next(batch, 100);) {
    }
  };
  ExpectEveryCutRefused({"chunk_file/fasta.chunks", "chunk_file/decoded.chunks"}, open);
}

}  // namespace
}  // namespace latent::data
