name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: The seed of the full tests, to repeat a failure. By default a new one.
        required: false

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: ["20"]
        include:
          - { os: ubuntu-latest, node: "lts/*" }
          - { os: ubuntu-latest, node: latest }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Prepare Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends ffmpeg xvfb xauth fonts-liberation
          # Chrome's sandbox needs user namespaces, which Ubuntu keeps from a downloaded browser.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Prepare macOS
        if: runner.os == 'macOS'
        run: brew install ffmpeg
      - name: Prepare Windows
        if: runner.os == 'Windows'
        run: choco install ffmpeg --yes --no-progress
      - run: npm ci
      - run: npm run browsers auto
      - run: node dist/snapref.js self-test
      - run: node dist/snapref.js demo ref-integrity
      - run: npm test

  # The generated tests try many more cases here, and other ones each night.
  full:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 240
    env:
      SNAPREF_TEST_SEED: ${{ inputs.seed || github.run_id }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: "lts/*"
          cache: npm
      - name: Prepare Linux
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends ffmpeg xvfb xauth fonts-liberation
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - name: Say how to repeat this run
        run: echo "SNAPREF_TEST_SEED=$SNAPREF_TEST_SEED npm run test:full" | tee -a "$GITHUB_STEP_SUMMARY"
      - run: npm run test:full

  package:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: "20"
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run generate -- --check
      - run: npm run verify-release
