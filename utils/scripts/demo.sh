#!/usr/bin/env bash
# Installs what is missing, builds lstrace, and explains a failing test.
source "$(dirname "$0")/common.sh"

configure "$default_llvm"
build "$default_llvm" lstrace lstrace-clang lstrace-clangxx lstrace-plugin lstrace-runtime
install_packages "$default_llvm" <(echo libgtest-dev)
set -x
build/bin/lstrace-clang++ -O2 --lstrace-all --lstrace-flow docs/examples/duration{,_test}.cpp \
  -lgtest -lgtest_main -o build/duration-test
build/bin/lstrace explain -- build/duration-test
