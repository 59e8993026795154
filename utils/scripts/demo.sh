#!/usr/bin/env bash
# Installs what is missing, builds lstrace, and traces a sample program.
source "$(dirname "$0")/common.sh"

build "$default_llvm"
set -x
build/bin/lstrace-clang -O2 docs/examples/digits.c -o build/digits
build/bin/lstrace run -- build/digits
