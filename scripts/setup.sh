# shellcheck shell=bash
# Sourced by the other scripts: installs what a fresh Debian machine lacks, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${LATENT_BUILD_DIR:-$root/build}
venv=$root/.venv

build_packages=(
  g++ cmake ninja-build libbz2-dev libcli11-dev libdeflate-dev libfmt-dev libgmock-dev libgtest-dev
  libhwy-dev libsimdjson-dev libspdlog-dev libutf8proc-dev libzstd-dev pkg-config zlib1g-dev
)

say() { printf '%s: %s\n' "$(basename "$0")" "$*" >&2; }

# Installs those of the named packages that are missing, or names them if it may not.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian; assuming that you have the equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    as_root=(sudo)
    if ! command -v sudo >/dev/null || ! { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; then
      say "packages are missing. As root, run: apt-get install ${missing[*]}"
      exit 1
    fi
  fi
  say "installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Keeps .venv in step with scripts/requirements.txt: the Python peers and linters.
need_python() {
  local wanted=$root/scripts/requirements.txt
  cmp -s "$wanted" "$venv/requirements.txt" && return
  need_packages python3-venv
  say "installing the Python packages into $venv"
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$wanted"
  cp "$wanted" "$venv/requirements.txt"
}

# Any arguments go to CMake. A folder that exists keeps the generator that it has.
# shellcheck disable=SC2120
configure() {
  need_packages "${build_packages[@]}"
  CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$build" --log-level=WARNING "$@" >/dev/null
}

build_target() { cmake --build "$build" --parallel "$(nproc)" --target "$1" >&2; }
