// fastText's .bin and .ftz and our compact form: a model that opens is written back unchanged, and
// labels text.
#include "formats/fasttext/fasttext_model.h"

#include <array>
#include <vector>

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

}  // namespace

void FastTextModel(std::string_view bytes) {
  const std::string sealed = SealedContainer(bytes);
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
