# The command line, the C++ library and the Python package. Build it with:
#   rattler-build build --recipe conda/recipe.yaml --channel conda-forge
package:
  name: regwire
  version: 0.1.0

source:
  path: ..

build:
  script:
    - cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX -DCMAKE_INSTALL_LIBDIR=lib
    - cmake --build build -j $CPU_COUNT --target regwire
    # conda-forge lacks nanobind 3 and scikit-build-core 1.2, so pip fetches these two build tools.
    - unset PIP_NO_BUILD_ISOLATION PIP_NO_DEPENDENCIES PIP_NO_INDEX
    - REGWIRE_BUILD_DIR=$PWD/build $PYTHON -m pip install --no-deps .
    # The native program replaces pip's entry point.
    - rm $PREFIX/bin/regwire
    - cmake --install build

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=4.4
    - esbuild
    - ninja
  host:
    - cereal
    - cli11
    - eigen
    - fast_float
    - fmt
    - hdf5
    - icu
    - libboost-headers
    - libdeflate
    - liblapacke
    - liblzf
    - libzip
    - nlohmann_json
    - openblas
    - pip
    - pugixml
    - python 3.14.*
    - xxhash
    - zlib
  run:
    - liblzf
    - numpy >=2.5
    - pandas >=3.0
    - python

tests:
  - script:
      - python tests/wheel/run_main_job.py
    files:
      source:
        - tests/wheel/run_main_job.py

about:
  license: MIT
  license_file: LICENSE
  summary: Regulatory networks and TF activities from gene expression and a prior network
