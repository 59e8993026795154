#!/bin/sh
# Builds and tests the project in this folder. If a test fails, leaves failure.pack.
set -eu
CXX=lstrace-clang++ CXXFLAGS='--lstrace-all --lstrace-flow' cmake -S . -B build
cmake --build build
ctest --test-dir build --output-on-failure "$@" && exit
lstrace pack build/traces/* -o failure.pack
exit 1
