#!/usr/bin/env bash
# Installs what is missing, builds lstrace, and traces a sample program.
source "$(dirname "$0")/common.sh"

configure "$default_llvm"
build "$default_llvm" lstrace lstrace-clang lstrace-clangxx lstrace-plugin lstrace-runtime
set -x
build/bin/lstrace-clang++ -O2 --lstrace-all --lstrace-flow docs/examples/cart.cpp -o build/cart
LSTRACE_OPTIONS=output=build/cart.lstrace build/cart
build/bin/lstrace show build/cart.lstrace
build/bin/lstrace why build/cart.lstrace checkout total
