// The controls of training, and the defaults that depend on the corpus.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "formats/lda/seed_file.h"
#include "formats/lda/topic_model.h"

namespace latent::lda {

// Priors within these limits keep the kernels inside the range of a float.
inline constexpr double kMinPrior = 1e-6;
inline constexpr double kMaxPrior = 1e6;

// Topics need about this many updates to part at all.
inline constexpr uint64_t kMinUpdates = 32;

// The random streams of one seed, as keys for simd::Random::Fork.
enum RandomStream { kFirstCountsStream, kDocumentOrderStream, kSweepStream, kSpectralStream };

enum class Algorithm { kVariational, kGibbs };
// By default a new model of up to 200 topics gets the spectral start, unless its length is set.
enum class Start { kDefault, kSpectral, kRandom };
enum class DeviceKind { kCpu, kCuda };
// What each of a GPU's warps gets an equal number of.
enum class GpuSplit { kTokens, kDocuments };

enum class Schedule {
  kOnline,  // An update after each minibatch.
  kBatch,   // An update after each pass.
  kAsync,   // As kOnline, but minibatches are fitted side by side, to copies of older topics.
};

// gensim's two priors, which sum to 1: equal, or in proportion to 1 / (k + sqrt(topics)).
enum class AlphaPreset { kNone, kSymmetric, kAsymmetric };

// An update of variational Bayes, or a sweep of Gibbs sampling, that has just been made.
struct Step {
  uint64_t number;                     // From 1.
  double passes;                       // Over the corpus, so far.
  std::function<double()> perplexity;  // Measures it on a sample of the corpus.
};

// A zero `passes`, `chunksize`, `sweeps`, `eta` or `seed_weight`, or an empty `alpha`, is chosen
// from the corpus.
struct TrainOptions {
  uint32_t topics = 0;
  Algorithm algorithm = Algorithm::kVariational;

  // For variational Bayes.
  uint32_t passes = 0;
  uint32_t chunksize = 0;  // The most documents in a minibatch.
  int iterations = 5;      // The most sweeps over a document in one visit.
  double gamma_threshold = 0.001;
  double decay = 0.5;  // Update t, from 0, has the weight (offset + t) ^ -decay.
  double offset = 1;

  // For both algorithms.
  std::vector<float> alpha;                       // One value for all topics, or one for each.
  AlphaPreset alpha_preset = AlphaPreset::kNone;  // Checked turns it into `alpha`.
  double eta = 0;
  bool learn_alpha = false;
  bool learn_eta = false;
  std::vector<formats::SeededTopic> seeded;  // The first topics. An update has those of its base.
  double seed_weight = 0;
  uint64_t seed = 0;
  Start start = Start::kDefault;
  // A new model may start from the topics of this one, and keeps their numbers, names and seeds.
  const formats::TopicModel* init = nullptr;
  double forget = 1;  // An update first multiplies the counts of its base by this.
  Schedule schedule = Schedule::kOnline;

  // For Gibbs sampling.
  uint32_t sweeps = 0;
  DeviceKind device = DeviceKind::kCpu;
  GpuSplit gpu_split = GpuSplit::kTokens;

  uint32_t eval_every = 0;  // Updates or sweeps between notes of the fit; 0 for none.
  // If set, it says whether to go on, which counts from kMinUpdates on. The sampler still makes the
  // sweeps that it averages. It must not stop Schedule::kAsync.
  std::function<bool(const Step&)> after_step;
  bool allow_repeats = false;  // An update may count documents that its base already has.
};

// Fills in the topics and priors that are left to the `base` of an update, which may be null, or to
// `init`. Throws an OptionError for a value out of range, or for values that do not go together.
TrainOptions Checked(TrainOptions options, const formats::TopicModel* base, int ranks = 1);

// The result has an alpha for each topic. Throws if there are no documents.
TrainOptions WithDefaults(TrainOptions options, uint64_t documents);

uint64_t BatchesPerPass(const TrainOptions& options, uint64_t documents);
uint64_t BatchesPerUpdate(const TrainOptions& options, uint64_t documents);
uint64_t PlannedUpdates(const TrainOptions& options, uint64_t documents);

// Two sets of options have one fingerprint only if they train the same model.
std::string Fingerprint(const TrainOptions& options);

}  // namespace latent::lda
