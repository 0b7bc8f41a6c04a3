name: Build hakodiff
description: Installs the dependencies and builds build/hakodiff
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        sudo apt-get update
        sudo apt-get install -y --no-install-recommends cmake g++ pkg-config libsqlite3-dev \
          libjansson-dev libutf8proc-dev libmd-dev libxxhash-dev libcurl4-openssl-dev \
          libtomlplusplus-dev
        cmake -S . -B build
        cmake --build build --parallel "$(nproc)"
