name: Test and package

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, script: test }
          - { os: ubuntu-latest, script: 'test:install' }
          - { os: macos-latest, script: test }
          - { os: windows-latest, script: test }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Allow the user namespaces that Chromium's sandbox needs
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run ${{ matrix.script }}

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, targets: tar.gz deb AppImage, command: linux-unpacked/tickwork }
          - { os: macos-latest, targets: dmg, command: mac-arm64/Tickwork.app/Contents/Resources/bin/tickwork }
          - { os: windows-latest, targets: nsis, command: win-unpacked/resources/bin/tickwork.cmd }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm run package -- ${{ matrix.targets }}
        shell: bash
      - name: Open a data folder with the packaged command
        run: ./release/${{ matrix.command }} ls
      - uses: actions/upload-artifact@v4
        with:
          name: tickwork-${{ runner.os }}
          path: release/tickwork-*
          if-no-files-found: error
