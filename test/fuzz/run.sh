#!/usr/bin/env bash
# Fuzzes the reader under ASan and UBSan: run.sh [SECONDS]. It starts from the traces of the
# end-to-end cases, which it records with the tools in build/.
set -euo pipefail
cd "$(dirname "$0")/../.."

# The macro turns off the tables' checksum, which no mutation would get past.
flags="-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all"
flags+=" -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -O1 -gline-tables-only"
cmake -S . -B build-fuzz -G Ninja -DCMAKE_BUILD_TYPE=Fuzz -DCMAKE_CXX_FLAGS="$flags"
cmake --build build-fuzz --target lstrace-reader-fuzzer

corpus=$PWD/build-fuzz/corpus
if [[ ! -d $corpus ]]; then
  mkdir "$corpus"
  for case in test/end-to-end/{core,coroutines,indirect,process}/*.{c,cpp}; do
    [[ -f $case ]] || continue
    compiler=(build/bin/lstrace-clang)
    [[ $case == *.c ]] || compiler=(build/bin/lstrace-clang++ -std=c++20)
    "${compiler[@]}" -w "$case" -o build-fuzz/seed || continue
    # Some of the cases crash on purpose.
    LSTRACE_OPTIONS="output=$corpus/%p:size=32K" build-fuzz/seed &>/dev/null || true
  done
fi

build-fuzz/bin/lstrace-reader-fuzzer "$corpus" -max_total_time="${1:-600}" -timeout=20 \
  -artifact_prefix=build-fuzz/
