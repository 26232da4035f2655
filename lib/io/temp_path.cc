#include "lib/io/temp_path.h"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <stdexcept>
#include <utility>

namespace latent::io {
namespace {

std::array<std::atomic<const char*>, 1 << 16> paths;  // A signal handler can take no lock.
std::atomic<int> uninterrupted_threads = 0;
std::atomic<bool> dying = false;
thread_local int nesting = 0;

bool ReplacePath(const char* old_path, const char* new_path) {
  for (std::atomic<const char*>& entry : paths) {
    const char* expected = old_path;
    if (entry == expected && entry.compare_exchange_strong(expected, new_path)) return true;
  }
  return false;
}

bool Remove(const char* path) { return unlink(path) == 0 || rmdir(path) == 0; }

}  // namespace

TempPath::TempPath(std::string path) : path_(std::move(path)) {
  if (!ReplacePath(nullptr, path_.c_str())) {
    throw std::runtime_error(fmt::format("cannot write more than {} files at once", paths.size()));
  }
}

TempPath::~TempPath() {
  if (kept_) return;
  Remove(path());
  Keep();
}

void TempPath::Keep() {
  const SignalBlocker uninterrupted;  // A handler may be reading the path.
  ReplacePath(path(), nullptr);
  kept_ = true;
}

SignalBlocker::SignalBlocker() {
  if (nesting++ > 0) return;
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &old_mask_);  // A handler on this thread would wait for ever.
  ++uninterrupted_threads;
  if (!dying) return;
  --uninterrupted_threads;
  while (true) pause();
}

SignalBlocker::~SignalBlocker() {
  if (--nesting > 0) return;
  --uninterrupted_threads;
  pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
}

void RemoveTempPaths() {
  dying = true;
  // Not for ever: they may be waiting for a lock of malloc's that this thread was holding.
  constexpr int kMaxMilliseconds = 10'000;
  for (int i = 0; i < kMaxMilliseconds && uninterrupted_threads > 0; ++i) poll(nullptr, 0, 1);
  for (bool again = true; std::exchange(again, false);) {  // A folder can go once it is empty.
    for (const std::atomic<const char*>& entry : paths) {
      if (const char* path = entry; path != nullptr && Remove(path)) again = true;
    }
  }
}

}  // namespace latent::io
