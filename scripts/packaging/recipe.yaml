# The conda package: the tools and the Python package. `scripts/package --conda` builds it.
package:
  name: latent
  version: ${{ env.get("LATENT_VERSION") }}

source:
  path: ../..

# conda-forge has no libstemmer, so the machine's static one is linked in. pip fetches nanobind.
build:
  script:
    - mkdir stemmer && cp /usr/include/libstemmer.h /usr/lib/*/libstemmer.a stemmer
    - cp /usr/share/doc/libstemmer-dev/copyright stemmer
    - unset PIP_NO_BUILD_ISOLATION PIP_NO_DEPENDENCIES PIP_NO_INDEX
    - >-
      CMAKE_GENERATOR=Ninja $PYTHON -m pip install --no-deps ./lib/python -C cmake.define.LATENT_CUDA=OFF
      -C cmake.define.latent_stemmer=$PWD/stemmer/libstemmer.a
      -C cmake.define.latent_stemmer_headers=$PWD/stemmer

requirements:
  build: [cmake, "gxx_${{ target_platform }} 14.*", ninja, pkg-config, "sysroot_${{ target_platform }} 2.28.*"]
  host:
    - python
    - pip
    - bzip2
    - cli11
    - eigen
    - expat
    - fmt
    - icu
    - isa-l
    - libarrow >=25
    - libdeflate
    - libhwy
    - libiconv
    - libparquet >=25
    - libutf8proc
    - simdjson
    - spdlog >=1.15
    - yaml-cpp
    - zlib
    - zstd
  run: [python, numpy >=1.22]

tests:
  - python:
      imports: [latent, latent.fasttext]
  - script:
      - lda-corpus docs/examples/posts.parquet --field text --min-df 1 -o posts
    files:
      source: [docs/examples/posts.parquet]

about:
  summary: Fast text classifiers, topic models and hidden Markov models
  license_file: stemmer/copyright
