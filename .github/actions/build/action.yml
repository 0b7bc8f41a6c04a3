name: Build hakodiff
description: Installs the dependencies and builds build/hakodiff
runs:
  using: composite
  steps:
    - shell: bash
      run: ./dev build
