# The nightly campaign: shards in a matrix, then one merged history and its report. The history
# passes from night to night in the Actions cache, and is also kept as an artefact.
name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      time:
        description: How long each shard runs, up to 5h
        default: 2h

permissions:
  contents: read

# Two nights at once would each extend the same history, and one would be lost.
concurrency: nightly

defaults:
  run:
    shell: bash # with pipefail

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 330
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
      TIME: ${{ inputs.time || '2h' }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/build
      - uses: actions/cache/restore@v4
        with:
          path: history.db
          key: history-${{ github.run_id }}
          restore-keys: history-
      - name: Fuzz
        # Status 1 means findings, which the merge job judges.
        run: |
          build/hakodiff fuzz --time "$TIME" --seed "$GITHUB_RUN_ID" --shard "$SHARD/$SHARDS" \
            --branch "$GITHUB_REF_NAME" --label "nightly-$GITHUB_RUN_NUMBER" --db history.db ||
            test $? = 1
      - name: Make one whole file, even after a kill
        if: always()
        run: build/hakodiff db merge history.db --db "shard-$SHARD.db" > /dev/null
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.db
          overwrite: true
          retention-days: 3

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/build
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - name: Merge the shards, each of which holds the earlier history too
        run: |
          build/hakodiff db merge shards/*.db --db history.db | tee merge.txt
          build/hakodiff report --out site --db history.db
          build/hakodiff history --status new,regressed --run "nightly-$GITHUB_RUN_NUMBER" \
            --db history.db > attention.txt
          sed 's/^/    /' merge.txt attention.txt >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        with:
          path: history.db
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        with:
          name: report
          overwrite: true
          path: |
            site
            history.db
      - name: Fail on a new or regressed finding
        run: |
          cat attention.txt
          build/hakodiff history --status new,regressed --run "nightly-$GITHUB_RUN_NUMBER" \
            --db history.db --json |
            jq --exit-status --slurp 'all(.dialect or .duplicate_of)'
