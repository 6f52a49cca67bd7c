name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  installers:
    strategy:
      fail-fast: false
      matrix:
        # The Linux build runs on its own C library or a newer one, hence not the latest Ubuntu.
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version

      - name: Build, install and try the Linux packages
        if: runner.os == 'Linux'
        run: |
          xvfb-run -a python packaging/dev.py build
          sudo dpkg -i dist/*.deb
          xvfb-run -a .venv/bin/python packaging/smoke.py /usr/bin/coexpath

      - name: Build, install and try the Windows installer
        if: runner.os == 'Windows'
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          choco install nsis -y --no-progress
          python packaging/dev.py build
          Start-Process (Get-Item dist/*-setup.exe) -ArgumentList /S -Wait
          .venv/Scripts/python packaging/smoke.py "$env:LOCALAPPDATA/Programs/Coexpath/coexpath.exe"

      - name: Build, mount and try the macOS image
        if: runner.os == 'macOS'
        run: |
          python packaging/dev.py build
          hdiutil attach dist/*.dmg
          .venv/bin/python packaging/smoke.py /Volumes/Coexpath/Coexpath.app/Contents/MacOS/coexpath

      - uses: actions/upload-artifact@v5
        with:
          name: coexpath-${{ runner.os }}
          path: dist/coexpath[-_]*
          if-no-files-found: error
