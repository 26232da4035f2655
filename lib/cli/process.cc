#include "lib/cli/process.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "lib/io/pending_file.h"

namespace latent::cli {
namespace {

std::string bus_error_message;

void CleanUpAndDie(int number) {
  io::RemoveDrafts();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void ReportBusError(int /*number*/) {
  static std::atomic_flag reported;
  while (reported.test_and_set()) pause();  // Another thread is about to exit.
  io::RemoveDrafts();
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, bus_error_message.data(), bus_error_message.size());
  _exit(1);
}

}  // namespace

void InstallSignalHandlers(const std::string& tool) {
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU}) {
    // What the parent ignores, as nohup does, stays ignored.
    if (std::signal(number, CleanUpAndDie) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);
  bus_error_message =
      tool + ": a mapped file was cut short while in use; replace such files with mv, not cp\n";
  std::signal(SIGBUS, ReportBusError);
}

void ReserveStandardStreams() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) == -1) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace latent::cli
