#include "lib/cli/outcome.h"

#include <array>
#include <csignal>
#include <new>

#include "formats/remedy.h"
#include "lib/cli/flag.h"
#include "lib/io/descriptor.h"
#include "lib/parallel/resources.h"

namespace latent::cli {
namespace {

using formats::Failure;

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;
constexpr int kFailedGate = 3;
constexpr int kClosedPipe = 128 + SIGPIPE;  // What a shell reports when the signal is not ignored.

std::string_view WordFor(Failure failure) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"bad-data", "no-data", "missing-file", "no-permission", "disk-full", "io-error",
       "changed-file", "out-of-memory", "no-gpu", "failed"});
  static_assert(kWords.size() == static_cast<size_t>(Failure::kOther) + 1);
  return kWords[static_cast<size_t>(failure)];
}

}  // namespace

Outcome OutcomeOf(const std::function<void()>& work) try {
  work();
  return {};
} catch (const std::invalid_argument& error) {
  return {kBadUsage, "bad-usage", formats::WithRemedy(error)};
} catch (const GateFailure& failure) {
  return {kFailedGate, "gate-failed", failure.what()};
} catch (const io::ClosedPipe&) {
  return {kClosedPipe, "closed-pipe"};
} catch (const std::bad_alloc&) {
  return {kFailed, WordFor(Failure::kOutOfMemory), "out of memory"};
} catch (const parallel::OutOfMemory& error) {
  return {kFailed, WordFor(Failure::kOutOfMemory), error.what()};
} catch (const std::exception& error) {
  return {kFailed, WordFor(formats::FailureOf(error)), formats::WithRemedy(error)};
}

}  // namespace latent::cli
