# Installs the zip in the QGIS that users of each system have, sets up the engine and detects birds.
name: Install in QGIS

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1" # QGIS and the engine's packages change without us
  workflow_dispatch:

permissions:
  contents: read

jobs:
  install:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install QGIS from Ubuntu
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes qgis python3-qgis
          programs=(/usr/bin/qgis_process*) # the last is the program itself, where there is a wrapper
          echo "PROCESS=${programs[-1]}" >> "$GITHUB_ENV"
          echo "QT_QPA_PLATFORM=offscreen" >> "$GITHUB_ENV"

      - name: Install QGIS's Windows installer
        if: runner.os == 'Windows'
        run: |
          choco install qgis-ltr --yes --no-progress
          launchers=("/c/Program Files"/QGIS*/bin/qgis_process-qgis*.bat)
          echo "PROCESS=$(cygpath --windows "${launchers[0]}")" >> "$GITHUB_ENV"

      - name: Install QGIS's macOS bundle
        if: runner.os == 'macOS'
        run: |
          brew install --cask qgis
          echo "PROCESS=$(find /Applications/QGIS*.app -type f -name qgis_process -print -quit)" >> "$GITHUB_ENV"

      - name: Install the zip, set up the engine and detect birds
        run: |
          python scripts/build_zip.py
          python scripts/try_zip.py dist/*.zip "$PROCESS"
