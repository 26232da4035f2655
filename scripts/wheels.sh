# shellcheck shell=bash disable=SC2154
# Sourced by scripts/package: makes wheels for x86-64 that need only glibc 2.28. The compiler and the
# libraries come from conda-forge.

build=$root/build-wheels
prefix=$build/prefix
carried=(
  bzip2 cli11 eigen fmt icu isa-l libdeflate libexpat libhwy libutf8proc libzlib simdjson spdlog
  yaml-cpp-static zstd
)

# need_environment FOLDER PACKAGE...
need_environment() {
  [[ -d $1 ]] || micromamba create --quiet --yes --channel conda-forge --prefix "$@" >&2
}

# The libraries from conda-forge that these files load.
libraries_of() {
  LD_LIBRARY_PATH=$prefix/lib ldd "$@" | awk -v from="$prefix/" 'index($3, from) == 1 { print $3 }' | sort -u
}

# carry FOLDER PREFIX LIBRARY copies a library, with a prefix to its name.
carry() {
  local name=$2${3##*/}
  install -D --strip "$3" "$1/$name"
  # shellcheck disable=SC2016
  patchelf --set-soname "$name" --set-rpath '$ORIGIN' "$1/$name"
}

# The tools have a process to themselves, and take all but the C library with them. The module is a
# guest: its own C++ library is linked in, and the others get names that no other package uses.
add_libraries() {
  local library module=("$1"/latent/_core.*.so) for_tools=("$1"/*.data/data/lib/latent)
  for library in $(libraries_of "${for_tools[0]}"/{*.so*,latent-icu/module.so}); do
    carry "${for_tools[0]}" '' "$library"
  done
  for library in $(libraries_of "${module[0]}" | grep -vE '/lib(stdc\+\+|gcc_s)\.'); do
    carry "$1/latent.libs" latent- "$library"
    patchelf --replace-needed "${library##*/}" "latent-${library##*/}" "${module[0]}"
  done
  # Highway calls a function of a newer libgcc. The system's is searched first, and still unwinds.
  carry "$1/latent.libs" latent- "$prefix/lib/libgcc_s.so.1"
  patchelf --replace-needed {,latent-}libgcc_s.so.1 "$1"/latent.libs/latent-libhwy.*
  # shellcheck disable=SC2016
  patchelf --set-rpath '$ORIGIN/../latent.libs' "${module[0]}"
}

add_licences() {
  local package unpacked folder
  folder=$(echo "$1"/*.dist-info)/licenses
  mkdir -p "$folder"
  for package in "${carried[@]}"; do
    unpacked=$(sed -n 's/.*"extracted_package_dir": "\(.*\)",/\1/p' "$prefix/conda-meta/$package"-[0-9]*)
    cp -r "$unpacked/info/licenses" "$folder/$package"
  done
  cp -r "$prefix/share/licenses/gcc" "$folder"
  cp /usr/share/doc/libstemmer-dev/copyright "$folder/libstemmer"
  cp /usr/share/common-licenses/GPL-3 "$folder/gcc"
  cp -r "$prefix"/lib/python3.12/site-packages/nanobind-*.dist-info/licenses "$folder/nanobind"
}

# check_versions PATTERN FILE...: the pattern matches no version that they need of the system.
check_versions() {
  if objdump -p "${@:2}" | awk '/required from/ { carried = $3 ~ /^latent-/ } !carried' |
    grep -E "^ +0x.* ($1)" >&2; then
    say "the wheel would need these versions, which manylinux_2_28 lacks"
    exit 1
  fi
}

make_wheel() {
  local python=$build/python$1 draft=$build/draft
  need_environment "$python" "python=$1" pip
  rm -rf "$draft"
  CXX=$prefix/bin/x86_64-conda-linux-gnu-g++ LDFLAGS=-Wl,-rpath-link,$prefix/lib \
    CMAKE_PREFIX_PATH=$prefix PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig \
    CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_COMPILERCHECK=content \
    "$python/bin/pip" wheel --quiet --no-deps --wheel-dir "$draft" "$root/lib/python" \
    -C "build-dir=$build/$1" -C cmake.define.LATENT_CUDA=OFF \
    -C cmake.define.CMAKE_MODULE_LINKER_FLAGS=-static-libstdc++ >&2

  wheel unpack --dest "$draft" "$draft"/*.whl >/dev/null
  rm "$draft"/*.whl
  local files=("$draft"/*)
  add_libraries "${files[0]}"
  add_licences "${files[0]}"
  local glibc='GLIBC_(2\.(29|[3-9][0-9])|ABI)'
  check_versions "$glibc" "${files[0]}"/*.data/{scripts/*,data/lib/latent/{,*/}*.so*}
  check_versions "$glibc|GLIBCXX_3\.4\.(2[5-9]|[3-9][0-9])|CXXABI_1\.3\.1[2-9]|GCC_([89]|1[0-9])" \
    "${files[0]}"/latent/*.so "${files[0]}"/latent.libs/*
  sed -i 's/-linux_x86_64$/-manylinux_2_28_x86_64/' "${files[0]}"/*.dist-info/WHEEL
  wheel pack --dest-dir "$build/wheels" "${files[0]}" >/dev/null
}

make_wheels() {
  local version
  if ! command -v micromamba >/dev/null; then
    say "the wheels need micromamba"
    exit 1
  fi
  need_packages binutils ccache
  # An old spdlog has its own fmt, which clashes with ours.
  need_environment "$prefix" gxx_linux-64 sysroot_linux-64=2.28 cmake ninja patchelf pkg-config \
    python=3.12 pip wheel 'spdlog>=1.15' expat zlib "${carried[@]}"
  lend_stemmer "$prefix"
  PATH=$prefix/bin:$PATH
  pip install --quiet --root-user-action ignore "$(grep ^nanobind "$root/scripts/requirements.txt")" >&2 # For its licence.
  rm -rf "$build/wheels"
  mkdir "$build/wheels"
  (($# > 0)) || set -- 3.10 3.11 3.12 3.13 3.14
  for version in "$@"; do make_wheel "$version"; done
  printf '%s\n' "$build"/wheels/*
}
