// Unfinished files and folders, which go again even if a signal ends the process.
#pragma once

#include <csignal>
#include <string>

namespace latent::io {

// Removes the file or empty folder at a path when it is destroyed, if there is one.
class TempPath {
 public:
  explicit TempPath(std::string path);
  ~TempPath();
  TempPath(const TempPath&) = delete;
  TempPath& operator=(const TempPath&) = delete;

  const char* path() const { return path_.c_str(); }

  void Keep();

 private:
  std::string path_;
  bool kept_ = false;
};

// While one exists, RemoveTempPaths waits. It is for a few system calls that a signal must not
// separate, such as those that create a TempPath's file.
class SignalBlocker {
 public:
  SignalBlocker();
  ~SignalBlocker();
  SignalBlocker(const SignalBlocker&) = delete;
  SignalBlocker& operator=(const SignalBlocker&) = delete;

 private:
  sigset_t old_mask_{};
};

// Safe in a signal handler. The process must then end, as any new SignalBlocker waits for that.
void RemoveTempPaths();

}  // namespace latent::io
