# shellcheck shell=bash disable=SC2154
# Sourced by scripts/package: a compiler and libraries from conda-forge, with which the bundle and
# the wheels need only glibc 2.28.

portable=$root/build-portable
prefix=$portable/prefix
architecture=$(uname -m)
carried=(
  bzip2 cli11 eigen fmt icu isa-l libdeflate libexpat libhwy libutf8proc libzlib simdjson spdlog
  yaml-cpp-static zstd
)

# need_environment FOLDER PACKAGE...
need_environment() {
  if ! command -v micromamba >/dev/null; then
    say "all but the Debian packages need micromamba; for those alone, give --debian"
    exit 1
  fi
  [[ -d $1 ]] || micromamba create --quiet --yes --channel conda-forge --prefix "$@" >&2
}

# nvcc refuses the newest GCC. An old spdlog has its own fmt, which clashes with ours.
use_toolchain() {
  local platform=linux-${architecture/x86_64/64}
  need_packages binutils ccache
  need_environment "$prefix" "gxx_$platform=14" "sysroot_$platform=2.28" cmake ninja patchelf \
    pkg-config python=3.12 pip wheel openmpi=4.1 'spdlog>=1.15' expat zlib "${carried[@]}"
  lend_stemmer "$prefix"
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
  export CXX=$prefix/bin/$architecture-conda-linux-gnu-g++ LDFLAGS=-Wl,-rpath-link,$prefix/lib
  export CUDAHOSTCXX=$CXX CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_COMPILERCHECK=content
}

# The executables and libraries under these paths.
binaries_in() { find "$@" -type f \( -name '*.so*' -o -path '*/bin/*' -o -path '*/scripts/*' \); }

# The compiler adds its own folder to every search path, where it would hide a missing library.
forget_toolchain() {
  local file path
  for file in $(binaries_in "$1"); do
    path=$(patchelf --print-rpath "$file")
    [[ $path != *"$prefix"* ]] ||
      patchelf --force-rpath --set-rpath "$(tr : '\n' <<<"$path" | grep -vF "$prefix" | paste -sd:)" "$file"
  done
}

# The package of conda-forge that a carried library came from. One from elsewhere keeps its name.
package_of() {
  local name=${1##*/} record
  name=${name#latent-}
  record=$(grep -lF "\"lib/$name\"" "$prefix"/conda-meta/*.json) || record=${name%%.*}
  record=${record##*/}
  echo "${record%-*-*}"
}

# add_licences PACKAGE FOLDER fills the folder, and refuses a library that is left without one.
add_licences() {
  local package unpacked library
  mkdir -p "$2"
  for package in "${carried[@]}"; do
    unpacked=$(sed -n 's/.*"extracted_package_dir": "\(.*\)",/\1/p' "$prefix/conda-meta/$package"-[0-9]*)
    cp -r "$unpacked/info/licenses" "$2/$package"
  done
  cp -r "$prefix/share/licenses/gcc" "$2"
  cp /usr/share/common-licenses/GPL-3 "$2/gcc"
  cp /usr/share/doc/libstemmer-dev/copyright "$2/libstemmer"

  # Arrow's licences are beside its libraries.
  for library in $(find "$1" -name '*lib*.so*' | grep -vE '/liblatent|/latent-parquet/'); do
    package=$(package_of "$library")
    [[ $package != lib@(gcc|stdcxx) ]] || package=gcc
    [[ -e $2/$package ]] && continue
    say "${library##*/} would be carried without a licence; list $package in 'carried'"
    exit 1
  done
}

# check_versions PATTERN PATH...: the pattern matches no version that they need of the system.
check_versions() {
  if binaries_in "${@:2}" | xargs objdump -p |
    awk '/required from/ { carried = $3 ~ /^latent-/ } !carried' | grep -E "^ +0x.* ($1)" >&2; then
    say "the package would need these versions, which systems with glibc 2.28 lack"
    exit 1
  fi
}

check_glibc() { check_versions 'GLIBC_(2\.(29|[3-9][0-9])|ABI)' "$1"; }
