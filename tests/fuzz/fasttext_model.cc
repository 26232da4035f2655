// fastText's .bin and .ftz, our compact form and checkpoints: a model that opens is written back
// unchanged, and labels text.
#include "formats/fasttext/fasttext_model.h"

#include <array>
#include <vector>

#include "formats/container.h"
#include "formats/fasttext/fasttext_checkpoint.h"
#include "lib/fasttext/predict/predictor.h"
#include "tests/fuzz/harness.h"

namespace latent::fuzz {
namespace {

std::string Serialise(const fasttext::Model& model) {
  std::string bytes;
  model.Write(Into(bytes));
  return bytes;
}

void Predict(const fasttext::Model& model, Dice& dice) {
  constexpr std::array<std::string_view, 3> kTexts = {"the cat sat", "", "\xE9t\xC3\xA9 the"};

  const fasttext::Classifier classifier(model, "", /*cache_bytes=*/64 << 10);
  const size_t k = dice.Roll(3);
  fasttext::Predictor predictor(classifier, {{.k = k}}, /*exact=*/dice.Roll(2) == 2);
  predictor.Predict(kTexts,
                    [&](size_t /*index*/, std::span<const fasttext::Prediction> predictions) {
                      Expect(predictions.size() <= k);
                      for (const fasttext::Prediction& prediction : predictions)
                        Expect(prediction.label < model.parts().labels.size());
                    });
}

// As the run would whose checkpoint it is.
void ParseCheckpoint(std::string_view bytes) {
  const formats::Container file(bytes, formats::kFastTextCheckpoint, 1);
  const std::vector<float> input(file.Require("INPT").size() / sizeof(float));
  const std::vector<float> output(file.Require("OUTP").size() / sizeof(float));
  formats::FastTextCheckpoint like = formats::ParseFastTextCheckpointHead(bytes);
  like.input = input;
  like.output = output;
  std::string written;
  formats::WriteFastTextCheckpoint(formats::ParseFastTextCheckpoint(bytes, like), Into(written));
  Expect(formats::ParseFastTextCheckpoint(written, like).head.steps == like.head.steps);
}

}  // namespace

void FastTextModel(std::string_view bytes) {
  const std::string sealed = SealedContainer(bytes);
  if (bytes.starts_with(formats::kFastTextCheckpoint.magic)) {
    Accepts([&] { ParseCheckpoint(sealed); });
    return;
  }
  const std::vector<char> exact(sealed.begin(), sealed.end());  // A string has slack at its end.
  const auto model = Outcome([&] {
    return fasttext::Model("fuzzed", {exact.data(), exact.size()});
  });
  if (!model) return;
  const std::string written = Serialise(*model);
  Expect(Serialise(fasttext::Model("written", written)) == written);
  Dice dice(bytes);
  Accepts([&] { Predict(*model, dice); });
}

}  // namespace latent::fuzz
