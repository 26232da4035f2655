# shellcheck shell=bash
# Sourced by the other scripts: installs what a fresh Debian machine lacks, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${LATENT_BUILD_DIR:-$root/build}
venv=$root/.venv
export CCACHE_BASEDIR=$root # Lets the build of a clone use what this checkout has compiled.

build_programs=(g++ cmake ninja-build pkg-config)
libraries=(
  libbz2-dev libcli11-dev libdeflate-dev libeigen3-dev libexpat1-dev libfmt-dev libgmock-dev
  libgtest-dev libhwy-dev libicu-dev libisal-dev libsimdjson-dev libspdlog-dev libstemmer-dev
  libutf8proc-dev libyaml-cpp-dev libzstd-dev zlib1g-dev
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
  need_packages python3-dev python3-venv
  say "installing the Python packages into $venv"
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$wanted"
  cp "$wanted" "$venv/requirements.txt"
}

# Debian has no Apache Arrow, so this unpacks the wheel that holds its libraries and their headers.
need_arrow() {
  local wanted=$root/scripts/arrow.txt folder
  folder=$root/build-arrow/$(uname -m)
  cmp -s "$wanted" "$folder/arrow.txt" && return
  need_packages python3-pip
  say "unpacking Apache Arrow into $folder"
  rm -rf "$folder"
  python3 -m pip install --quiet --disable-pip-version-check --root-user-action ignore \
    --no-deps --no-compile --require-hashes --only-binary :all: --python-version 3.11 \
    --platform "manylinux_2_28_$(uname -m)" --target "$folder" --requirement "$wanted" >&2
  cp "$wanted" "$folder"
}

# conda-forge has no libstemmer, so an environment of it gets Debian's, which needs only an old glibc.
lend_stemmer() {
  need_packages libstemmer-dev
  cp /usr/include/libstemmer.h "$1/include"
  cp -P "/usr/lib/$(uname -m)-linux-gnu"/libstemmer.so* "$1/lib"
}

# need_sysroot ARCHITECTURE FOLDER unpacks Debian's libraries for another architecture. apt keeps
# its state in the folder too, so the machine's own is neither needed nor changed.
need_sysroot() {
  local architecture=$1 folder=$2 archive link
  [[ -f $folder/unpacked && $(<"$folder/unpacked") == "${libraries[*]}" ]] && return
  say "unpacking the $architecture libraries into $folder"
  rm -rf "$folder"
  mkdir -p "$folder"/apt/{lists,archives}/partial
  local apt=(
    apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "Dir::State=$folder/apt" -o "Dir::Cache=$folder/apt" -o Dir::State::status=/dev/null
    -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none
  )
  "${apt[@]}" update
  "${apt[@]}" install --download-only --yes --no-install-recommends "${libraries[@]}"
  rm "$folder"/apt/archives/libc6-dev_* # The cross compiler has its own, of another version.
  for archive in "$folder"/apt/archives/*.deb; do dpkg-deb --extract "$archive" "$folder"; done
  find "$folder" -type l -lname '/*' | while read -r link; do
    ln -sfn "$folder$(readlink "$link")" "$link"
  done
  rm -r "$folder/apt"
  echo "${libraries[*]}" >"$folder/unpacked"
}

# Any arguments go to CMake. A folder that exists keeps the generator that it has.
# shellcheck disable=SC2120
configure() {
  need_packages "${build_programs[@]}" "${libraries[@]}"
  need_arrow
  CMAKE_GENERATOR=Ninja CMAKE_CXX_COMPILER_LAUNCHER=$(command -v ccache || true) \
    cmake -S "$root" -B "$build" --log-level=WARNING "$@" >/dev/null
}

build_target() { cmake --build "$build" --parallel "$(nproc)" --target "$1" >&2; }
