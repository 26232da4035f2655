#include "tests/support/sample_cache.h"

#include <fmt/format.h>

#include "tests/support/sandbox.h"

namespace latent::test {
namespace {

// The cache has a folder for the current build, and in that one for each recipe and its inputs.
constexpr std::string_view kMakeOrCopy = R"sh(
  cache=$build/tests/samples
  version=$(stat -L -c '%n %s %y' "$build"/{bin/*,lib*/liblatent*} | sha1sum | head -c 16)
  key=$({ declare -f recipe; find -L . -type f -exec cksum {} + | sort; } | sha1sum | head -c 16)
  exec 9>"$cache.lock"
  flock 9
  [[ -d $cache/$version ]] || rm -rf "$cache"
  if [[ ! -d $cache/$version/$key ]]; then
    recipe
    rm -rf "$cache/draft"
    mkdir -p "$cache/draft" "$cache/$version"
    find . -maxdepth 1 -type f -exec cp -t "$cache/draft" {} +
    mv "$cache/draft" "$cache/$version/$key"
  fi
  cp "$cache/$version/$key"/* .)sh";

}  // namespace

std::string Cached(std::string_view recipe) {
  return fmt::format("set -e; build='{}'; recipe() {{ {}\n}}{}", BuildPath(""), recipe,
                     kMakeOrCopy);
}

}  // namespace latent::test
