# Four shards, balanced by the last merged report, and one report at the end.
# Save it as .github/workflows/playbooks.yml, and replace OWNER with the account that holds snapref.
name: Playbooks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Shards agree on the split only if they read the same report, so one job chooses it for all of them.
  durations:
    runs-on: ubuntu-latest
    outputs:
      key: ${{ steps.last.outputs.cache-matched-key }}
    steps:
      - id: last
        uses: actions/cache/restore@v5
        with:
          path: durations.json
          key: snapref-durations-${{ github.run_id }}
          restore-keys: snapref-durations-
          lookup-only: true

  shard:
    needs: durations
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - if: needs.durations.outputs.key != ''
        uses: actions/cache/restore@v5
        with:
          path: durations.json
          key: ${{ needs.durations.outputs.key }}
          fail-on-cache-miss: true
      - uses: OWNER/snapref@main
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          args: --retries 1 ${{ needs.durations.outputs.key != '' && '--durations durations.json' || '' }}
          artifact-name: shard

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards
      - uses: OWNER/snapref@main
        with:
          merge: shards
      - run: cp snapref-results/report.json durations.json
      - uses: actions/cache/save@v5
        with:
          path: durations.json
          key: snapref-durations-${{ github.run_id }}-${{ github.run_attempt }}
