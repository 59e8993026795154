#!/usr/bin/env bash
# Runs the tests that need a newer CMake, sccache or DuckDB than Debian 12 has. It needs micromamba,
# and installs them from conda-forge once, under $LSTRACE_CONDA_ROOT.
source "$(dirname "$0")/common.sh"

readonly tools=$conda_root/tools

[[ -x build/bin/lstrace ]] || build_for_tests "$default_llvm"
[[ -d $tools ]] || micromamba create -y -p "$tools" -c conda-forge 'cmake>=3.28' duckdb-cli 'sccache>=0.9'
build/lit --no-progress-bar --param "conda-tools=$tools/bin" test/ecosystem
