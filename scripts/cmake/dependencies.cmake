# The libraries that the engines link. A static installation finds them again for its users.

# latent_find(DEBIAN_PACKAGE NAME ...) is find_package, which notes the package if it fails.
macro(latent_find debian_package name)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND latent_missing ${debian_package})
  endif()
endmacro()

function(latent_require_found)
  if(latent_missing)
    list(JOIN latent_missing " " packages)
    message(FATAL_ERROR "System packages are missing. On Debian or Ubuntu, run:\n"
      "  apt-get install ${packages}")
  endif()
endfunction()

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
latent_find(libbz2-dev BZip2)
latent_find(libfmt-dev fmt)
latent_find(libhwy-dev hwy)
latent_find(libsimdjson-dev simdjson)
latent_find(zlib1g-dev ZLIB)
latent_find(libzstd-dev zstd)
latent_find(pkg-config PkgConfig)

set(latent_modules expat libdeflate libisal libutf8proc yaml-cpp)
set(latent_module_packages libexpat1-dev libdeflate-dev libisal-dev libutf8proc-dev libyaml-cpp-dev)
foreach(module package IN ZIP_LISTS latent_modules latent_module_packages)
  pkg_check_modules(latent_${module} QUIET ${module})
  if(NOT latent_${module}_FOUND)
    list(APPEND latent_missing ${package})
  endif()
endforeach()
pkg_check_modules(latent_libraries QUIET IMPORTED_TARGET ${latent_modules})

find_library(latent_stemmer stemmer)
if(NOT latent_stemmer)
  list(APPEND latent_missing libstemmer-dev)
elseif(NOT TARGET latent::stemmer)
  find_path(latent_stemmer_headers libstemmer.h)
  add_library(latent::stemmer UNKNOWN IMPORTED)
  set_target_properties(latent::stemmer PROPERTIES
    IMPORTED_LOCATION ${latent_stemmer} INTERFACE_INCLUDE_DIRECTORIES ${latent_stemmer_headers})
endif()
