// Commands that make the operating system misbehave for the command that follows them.
#pragma once

#include <string>
#include <string_view>

namespace latent::test {

// Logs the calls of the main thread to ../trace, and takes options such as
// "-e inject=fsync:error=EIO". The leak checker cannot work in a process that is traced.
inline std::string Strace(std::string_view options = "") {
  return "strace -qq -o ../trace -E LSAN_OPTIONS=detect_leaks=0 " + std::string(options) + " ";
}

// Mounts that it makes are its own, and go with it.
inline constexpr std::string_view kPrivateMounts = "unshare --map-root-user --mount";

}  // namespace latent::test
