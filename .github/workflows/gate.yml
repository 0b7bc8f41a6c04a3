# May this merge? Fails on every finding that reproduces and is not in the baseline.
name: gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/build
      - name: Run the gate
        run: |
          build/hakodiff gate --baseline hakodiff-baseline.json --junit gate.xml --markdown gate.md
      - name: Publish the summary
        if: ${{ !cancelled() && hashFiles('gate.md') != '' }}
        run: cat gate.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: |
            gate.xml
            hakodiff.db
