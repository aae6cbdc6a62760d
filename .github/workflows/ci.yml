name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      # Ubuntu's own Chromium is a snap, so the runner's Chrome is used.
      - run: PATH="$RUNNER_TEMP/bin:$PATH" CHROMIUM="$(command -v google-chrome)" .ci/run
