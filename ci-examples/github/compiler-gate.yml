# The gate in another compiler's repository. Copy this to .github/workflows, and set `env`.
name: hakodiff gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # Pin a commit: another version may generate other programs, and so find what the baseline lacks.
  HAKODIFF_REPOSITORY: OWNER/hakodiff
  HAKODIFF_COMMIT: FULL-HASH
  BUILD: make
  COMPILER: build/my-compiler --run {}
  PROGRAMS: tests/hako

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ env.HAKODIFF_REPOSITORY }}
          ref: ${{ env.HAKODIFF_COMMIT }}
          path: .hakodiff
      - uses: actions/cache@v4
        id: package
        with:
          path: .hakodiff/build/*.deb
          key: hakodiff-ubuntu-24.04-${{ env.HAKODIFF_COMMIT }}
      - name: Build hakodiff
        if: steps.package.outputs.cache-hit != 'true'
        run: .hakodiff/dev package
      - name: Install hakodiff
        run: sudo apt-get update && sudo apt-get install -y ./.hakodiff/build/*.deb
      - name: Build the compiler
        run: sh -c "$BUILD"
      - name: Run the gate
        run: |
          hakodiff gate "$PROGRAMS" --external "mine=$COMPILER" --no-db \
            --junit gate.xml --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: gate.xml
