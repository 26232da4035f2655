# shellcheck shell=bash disable=SC2154
# Sourced by scripts/package: the bundle's tarball.

# Any arguments go to CMake.
make_bundle() (
  local name=latent-$version-linux-$architecture build=$portable/bundle draft=$portable/draft
  use_toolchain
  configure_package -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON "$@"
  build_target tools
  rm -rf "$draft"
  cmake --install "$build" --component bundle --prefix "$draft/$name" >/dev/null
  binaries_in "$draft" | grep -vE '/lib(arrow|parquet)' | xargs strip
  forget_toolchain "$draft"
  check_glibc "$draft"
  add_licences "$draft" "$draft/$name/share/doc/latent/licences"
  gzip -9nr "$draft/$name/share/man"
  tar --create --gzip --owner 0 --group 0 --file "$packages/$name.tar.gz" --directory "$draft" "$name"
  echo "$packages/$name.tar.gz"
)
