#!/usr/bin/env bash
# Fuzzes the parsers under ASan and UBSan: run.sh [SECONDS [reader|condition|list|profile]...].
# The reader starts from the traces of the end-to-end cases, recorded with the tools in build/.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-600}
fuzzers=("${@:2}")
((${#fuzzers[@]})) || fuzzers=(reader condition list profile)

record_traces() {
  for case in test/end-to-end/{core,coroutines,heap,indirect,process,values}/*.{c,cpp} \
    test/flow/*.{c,cpp}; do
    [[ -f $case ]] || continue
    compiler=(build/bin/lstrace-clang)
    [[ $case == *.c ]] || compiler=(build/bin/lstrace-clang++ -std=c++20)
    [[ $case != test/flow/* ]] || compiler+=(--lstrace-flow)
    "${compiler[@]}" -w "$case" -o build-fuzz/seed || continue
    # Some of the cases crash on purpose.
    LSTRACE_OPTIONS="output=$1/%p:size=32K" build-fuzz/seed &>/dev/null || true
  done
}

# The macro turns off the tables' checksum, which no mutation would get past.
flags="-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all"
flags+=" -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -O1 -gline-tables-only"
cmake -S . -B build-fuzz -G Ninja -DCMAKE_BUILD_TYPE=Fuzz -DCMAKE_CXX_FLAGS="$flags"

for fuzzer in "${fuzzers[@]}"; do
  cmake --build build-fuzz --target "lstrace-$fuzzer-fuzzer"
  corpus=$PWD/build-fuzz/corpus/$fuzzer
  if [[ ! -d $corpus ]]; then
    mkdir -p "$corpus"
    case $fuzzer in
    reader) record_traces "$corpus" ;;
    condition) cp test/fuzz/seeds/* "$corpus" ;;
    *) cp "test/fuzz/passes/seeds/$fuzzer"/* "$corpus" ;;
    esac
  fi
  "build-fuzz/bin/lstrace-$fuzzer-fuzzer" "$corpus" -max_total_time="$seconds" -timeout=20 \
    -artifact_prefix=build-fuzz/
done
