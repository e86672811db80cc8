name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  hosted:
    runs-on: ubuntu-24.04
    timeout-minutes: ${{ github.event_name == 'schedule' && 180 || 60 }}
    container:
      image: debian:12
      # ThreadSanitizer needs address randomization off, which Docker's default profile forbids.
      # The roots of other Debians need mounts.
      options: --privileged
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install --yes --no-install-recommends git ca-certificates bzip2
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # earlier releases are built from the history
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run ${{ github.event_name == 'schedule' && 'all' || '' }}

  # Runs on request, and on each push once the repository variable INTEL_GPU_RUNNER is "true".
  # A pull request's code never runs on the self-hosted machine.
  intel-gpu:
    if: >-
      github.event_name == 'workflow_dispatch' ||
      (github.event_name == 'push' && vars.INTEL_GPU_RUNNER == 'true')
    runs-on: [self-hosted, linux, intel-gpu]
    timeout-minutes: 60
    env:
      OFFZE_DEVICE: intel # without such a GPU the tests fail
    steps:
      - uses: actions/checkout@v4
      - run: cmake/quickstart test -L 'device|example'
      - run: build/bin/offze selftest
        if: always()
