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

# add_licences FOLDER
add_licences() {
  local package unpacked
  mkdir -p "$1"
  for package in "${carried[@]}"; do
    unpacked=$(sed -n 's/.*"extracted_package_dir": "\(.*\)",/\1/p' "$prefix/conda-meta/$package"-[0-9]*)
    cp -r "$unpacked/info/licenses" "$1/$package"
  done
  cp -r "$prefix/share/licenses/gcc" "$1"
  cp /usr/share/common-licenses/GPL-3 "$1/gcc"
  cp /usr/share/doc/libstemmer-dev/copyright "$1/libstemmer"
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
