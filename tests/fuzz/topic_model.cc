// Topic models, checkpoints, and topics as NumPy or Matrix Market. A model that opens is written
// back unchanged, and gives a document shares that sum to 1.
#include "formats/lda/topic_model.h"

#include <cmath>
#include <numeric>
#include <vector>

#include "formats/container.h"
#include "formats/file_kind.h"
#include "formats/lda/lda_checkpoint.h"
#include "lib/lda/files/topic_model_file.h"
#include "lib/lda/variational/inference.h"
#include "tests/fuzz/harness.h"

namespace latent::fuzz {
namespace {

std::string Serialise(const formats::TopicModel& model) {
  std::string bytes;
  formats::WriteTopicModel(model, Into(bytes));
  return bytes;
}

void Use(const formats::TopicModel& model) {
  const std::string written = Serialise(model);
  Expect(Serialise(formats::ParseTopicModel(written)) == written);

  std::vector<lda::TermWeight> terms = {{0, 2}};
  if (model.terms > 1) terms.push_back({model.terms - 1, 1});
  lda::Fitter fitter;
  const std::span<const float> shares = lda::Inferrer(model).Infer(terms, fitter);
  Expect(std::abs(std::accumulate(shares.begin(), shares.end(), 0.0) - 1) < 1e-3);
}

// As the run would whose checkpoint it is.
void ParseCheckpoint(std::string_view bytes) {
  const formats::Container file(bytes, formats::kLdaCheckpoint, 2);
  const auto size = [&](std::string_view tag) { return file.Find(tag).value_or("").size(); };
  const formats::LdaCheckpoint checkpoint =
      formats::ParseLdaCheckpoint(bytes, file.Require("RUNS"),
                                  {.alpha = size("ALPH") / sizeof(float),
                                   .totals = size("TOTL") / sizeof(double),
                                   .rows = size("ROWS") / sizeof(float),
                                   .added = size("ADDS") / sizeof(float),
                                   .assignments = size("ASGN") / sizeof(uint16_t)});
  for (const uint16_t topic : checkpoint.assignments) Expect(topic < checkpoint.alpha.size());
}

}  // namespace

void TopicModel(std::string_view bytes) {
  const std::string sealed = SealedContainer(bytes);
  if (bytes.starts_with(formats::kLdaCheckpoint.magic)) {
    Accepts([&] { ParseCheckpoint(sealed); });
  } else if (bytes.starts_with(formats::kTopicModel.magic)) {
    if (const auto model = Outcome([&] { return formats::ParseTopicModel(sealed); })) Use(*model);
  } else {
    io::Context context;
    const auto model =
        Outcome([&] { return lda::OpenAnyTopics(MemoryFile(bytes).path(), context); });
    Expect(!model || model->counts.size() == size_t{model->topics} * model->terms);
  }
}

}  // namespace latent::fuzz
