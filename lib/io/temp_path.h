// Unfinished files and folders, which go again even if a signal ends the process.
#pragma once

#include <csignal>
#include <string>

namespace latent::io {

// Removes the file or empty folder at a path when it is destroyed, if there is one.
class Litter {
 public:
  explicit Litter(std::string path);
  ~Litter();
  Litter(const Litter&) = delete;
  Litter& operator=(const Litter&) = delete;

  const char* path() const { return path_.c_str(); }

  void Keep();

 private:
  std::string path_;
  bool kept_ = false;
};

// While one exists, RemoveAllLitter waits. It is for a few system calls that a signal must not
// separate, such as those that create litter.
class Uninterrupted {
 public:
  Uninterrupted();
  ~Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;

 private:
  sigset_t old_mask_{};
};

// Safe in a signal handler. The process must then end, as any new Uninterrupted waits for that.
void RemoveAllLitter();

}  // namespace latent::io
