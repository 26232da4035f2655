# shellcheck shell=bash disable=SC2154
# Sourced by scripts/package: the wheels.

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

make_wheel() {
  local python=$portable/python$1 draft=$portable/draft
  need_environment "$python" "python=$1" pip
  rm -rf "$draft"
  "$python/bin/pip" wheel --quiet --no-deps --wheel-dir "$draft" "$root/lib/python" \
    -C "build-dir=$portable/$1" -C cmake.define.LATENT_CUDA=OFF \
    -C cmake.define.CMAKE_MODULE_LINKER_FLAGS=-static-libstdc++ \
    -C cmake.define.CMAKE_CXX_STANDARD_LIBRARIES=-lgcc >&2 # An old libgcc_s lacks half floats.

  wheel unpack --dest "$draft" "$draft"/*.whl >/dev/null
  rm "$draft"/*.whl
  local files licences
  files=$(echo "$draft"/*)
  licences=$(echo "$files"/*.dist-info)/licenses
  add_libraries "$files"
  forget_toolchain "$files"
  add_licences "$files" "$licences"
  cp -r "$prefix"/lib/python3.12/site-packages/nanobind-*.dist-info/licenses "$licences/nanobind"
  check_glibc "$files"
  check_versions 'GLIBCXX_3\.4\.(2[5-9]|[3-9][0-9])|CXXABI_1\.3\.1[2-9]|GCC_([89]|1[0-9])' \
    "$files"/latent{,.libs}
  sed -i "s/-linux_$architecture\$/-manylinux_2_28_$architecture/" "$files"/*.dist-info/WHEEL
  wheel pack --dest-dir "$packages" "$files" >/dev/null
  echo "$packages/latent-$version-cp${1/./}"-*.whl
}

# The arguments are versions of Python.
make_wheels() {
  local python
  use_toolchain
  pip install --quiet --root-user-action ignore "$(grep ^nanobind "$root/scripts/requirements.txt")" >&2 # For its licence.
  (($# > 0)) || set -- 3.10 3.11 3.12 3.13 3.14
  for python in "$@"; do make_wheel "$python"; done
}
