#!/usr/bin/env bash
# Installs what is missing, builds lstrace, and traces a sample program.
source "$(dirname "$0")/common.sh"

build "$default_llvm"
set -x
build/bin/lstrace-clang++ -O2 --lstrace-all --lstrace-flow docs/examples/cart.cpp -o build/cart
LSTRACE_OPTIONS=output=build/cart.lstrace build/cart
build/bin/lstrace show build/cart.lstrace
build/bin/lstrace why build/cart.lstrace checkout total
