#include "lib/cli/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "lib/cli/flag.h"
#include "lib/io/temp_path.h"
#include "lib/parallel/resources.h"
#include "lib/simd/target.h"

namespace latent::cli {
namespace {

std::string bus_error_message;

void CleanUpAndDie(int number) {
  io::RemoveTempPaths();
  std::signal(number, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(number);
  _exit(128 + number);  // The first process of a container is immune to its own signals.
}

void ReportBusError(int /*number*/) {
  static std::atomic_flag reported;
  while (reported.test_and_set()) pause();  // Another thread is about to exit.
  io::RemoveTempPaths();
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, bus_error_message.data(), bus_error_message.size());
  _exit(1);
}

}  // namespace

void InstallSignalHandlers(const std::string& tool) {
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGALRM, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU}) {
    struct sigaction inherited {};
    sigaction(number, nullptr, &inherited);
    // What the parent ignores, as nohup does, stays ignored.
    if (inherited.sa_handler != SIG_IGN) std::signal(number, CleanUpAndDie);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  bus_error_message = tool +
                      ": a mapped file was cut short or became unreadable while in use; replace "
                      "such files with mv, not cp\n";
  std::signal(SIGBUS, ReportBusError);
}

void ReserveStandardStreams() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) == -1) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void ApplyEnvironment() {
  simd::UseChosenTarget();
  const char* threads = std::getenv(parallel::kThreadsVariable);
  if (threads == nullptr || *threads == '\0') return;
  try {
    ParseInRange<int>(threads, {1, parallel::kMaxThreads});
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", parallel::kThreadsVariable, error.what()));
  }
}

}  // namespace latent::cli
