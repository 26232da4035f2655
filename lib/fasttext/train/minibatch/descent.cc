#include "lib/fasttext/train/minibatch/descent.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "lib/fasttext/train/job/checkpoints.h"
#include "lib/fasttext/train/minibatch/class_weights.h"
#include "lib/fasttext/train/minibatch/feed.h"
#include "lib/fasttext/train/minibatch/learner.h"
#include "lib/fasttext/train/minibatch/parsers.h"

namespace latent::fasttext::minibatch {
namespace {

// Minibatches grow from one example, by one for every so many that have been learnt. The weights
// grow fastest at the start.
constexpr uint64_t kExamplesPerGrowth = 32;

constexpr uint64_t kStepsPerReport = 16;
constexpr uint64_t kStepsInMeanLoss = 200;

// All of a plan follows from the examples, and none from the machine.
struct Plan {
  Learner::Shape shape;
  int useful_threads;  // More would spend their time waiting for each other.
};

Plan MakePlan(const TrainingJob& job, std::span<const Example> sample, size_t width) {
  // A longer run can afford larger minibatches, which can keep more threads busy.
  constexpr uint64_t kWantedSteps = 4096;
  constexpr uint64_t kLeastStepsInEpoch = 16;
  constexpr size_t kFloatsPerPart = 4096;
  constexpr size_t kFloatsPerThread = 64 << 10;
  const bool is_supervised = job.options.is_supervised();
  const uint64_t in_epoch = is_supervised ? job.corpus.size.examples : job.corpus.size.tokens;
  const uint64_t wanted = simd::RoundUp(in_epoch * job.model.settings.epoch / kWantedSteps, 8);
  const size_t examples = std::min(std::clamp<uint64_t>(wanted, 32, is_supervised ? 256 : 128),
                                   1 + in_epoch / kLeastStepsInEpoch);

  size_t input_floats = 0;
  for (const Example& example : sample) input_floats += example.rows.size() * width;
  input_floats /= sample.size();
  const size_t parts = std::clamp<size_t>(std::bit_floor(input_floats / kFloatsPerPart), 2,
                                          Learner::Shape::kMaxParts);

  // A matrix product does several multiply-adds in the time that a row's float takes to arrive.
  const formats::Loss loss = job.model.settings.loss;
  const bool is_dense = loss == formats::Loss::kSoftmax || loss == formats::Loss::kOneVsAll;
  const size_t output_floats = (is_dense ? job.model.targets().size() / 4 : 20) * width;
  const size_t threads = examples * (input_floats + output_floats) / kFloatsPerThread;
  return {{examples, parts}, static_cast<int>(std::min<size_t>(threads, INT_MAX))};
}

// The labels of an update may be rare by the model's counts, but are taught in every real example.
// So they get about half of the negative samples, which go by the root of the count.
std::vector<formats::CountedToken> SampledTargets(const TrainingJob& job) {
  std::vector<formats::CountedToken> targets = job.model.targets();
  if (!job.corpus.start.base || !job.options.is_supervised()) return targets;
  const auto sum_of_roots = [](const std::vector<formats::CountedToken>& labels) {
    double sum = 0;
    for (const formats::CountedToken& label : labels) sum += std::sqrt(label.count);
    return sum;
  };
  const std::vector<formats::CountedToken>& taught = job.corpus.vocabulary->labels();
  const double factor = std::pow(sum_of_roots(targets) / sum_of_roots(taught), 2);
  for (const auto& [text, count] : taught)
    targets[job.features.Find(Token(text)).id].count = std::llround(factor * count);
  return targets;
}

// All that decides the model, given the start of the matrices.
std::string DescribeRun(const TrainingJob& job, const Checkpoints::State& start,
                        std::span<const float> offsets, const Plan& plan) {
  uint32_t checksum = formats::Checksum(formats::AsBytes(std::span(&job.model.settings, 1)));
  const auto add = [&](std::string_view bytes) { checksum = formats::Checksum(bytes, checksum); };
  std::string text;
  for (size_t block = 0; block < job.corpus.text.blocks(); ++block) {
    job.corpus.text.Read(block, text);
    add(text);
  }
  for (const std::span<const float> values : {start.input, start.output, offsets})
    add(formats::AsBytes(values));
  const auto& [crop_prob, crop_min, crop_max, crop_unit, norm_prob] = job.options.augmentation;
  return fmt::format(
      "checksum={} lr={} seed={} label={} crop={},{},{},{} norm={} rehearsal={} minibatch={},{}",
      checksum, job.lr, job.options.seed, job.options.label, crop_prob, crop_min, crop_max,
      static_cast<int>(crop_unit), norm_prob, job.options.rehearsal, plan.shape.max_examples,
      plan.shape.parts);
}

}  // namespace

double Descend(const TrainingJob& job, MutableRows input, MutableRows output,
               data::Context& context) {
  constexpr size_t kSample = 256;
  const simd::Random random(job.options.seed);
  Feed feed(job.corpus.text, MakeParser(job, context.pool()),
            {job.model.settings.epoch, random.Fork(1), job.options.example_cache_bytes},
            context.pool());
  const std::span<const Example> sample = feed.Next(kSample);
  if (sample.empty()) return NAN;
  const Plan plan = MakePlan(job, sample, input.dim);
  const std::vector<float> offsets = ScoreOffsets(job);
  Learner learner(job.model, Loss(job.model, SampledTargets(job), offsets), input, output,
                  plan.shape, context.pool(plan.useful_threads));

  Checkpoints::State state{.input = {input.data, formats::RowsOf(job.model.input) * input.dim},
                           .output = {output.data, formats::RowsOf(job.model.output) * output.dim}};
  auto& head = state.head;
  std::string run;
  if (job.checkpoints != nullptr) {
    state.run = run = DescribeRun(job, state, offsets, plan);
    job.checkpoints->Resume(state, [&](const Checkpoints::State& saved) {
      head = saved.head;
      std::ranges::copy(saved.input, input.data);
      std::ranges::copy(saved.output, output.data);
    });
  }
  feed.Seek({head.block, head.example});

  while (true) {
    const std::span<const Example> batch =
        feed.Next(std::min(plan.shape.max_examples, 1 + head.examples / kExamplesPerGrowth));
    if (batch.empty()) return head.loss;
    const auto rate = static_cast<float>(job.lr * (1 - feed.progress()));
    const double loss = learner.Learn(batch, rate, random.Fork(2).Fork(head.steps));
    head.block = feed.position().block;
    head.example = feed.position().example;
    head.examples += batch.size();
    head.loss += (loss - head.loss) / std::min(++head.steps, kStepsInMeanLoss);
    if (head.steps % kStepsPerReport != 0) continue;
    context.observer().Advance({"training", head.examples, "examples", feed.progress(),
                                fmt::format("loss {:.3f}", head.loss)});
    if (job.checkpoints != nullptr && job.checkpoints->IsDue()) job.checkpoints->Save(state);
  }
}

}  // namespace latent::fasttext::minibatch
