#!/bin/bash
# differential.sh PLUGIN OUTPUT CLANG FLAG...
# Fails unless behaviour.cpp prints the same with and without the pass. Prints
# how many real throws are left. With no line tables and no type, an entry of
# the profile stands for all the handlers of its function.
set -eu
plugin=$1 output=$2
shift 2
source=$(dirname "$0")/behaviour.cpp
{
  echo "lstrace-exception-profile 1"
  sed -nE 's/^(SCENARIO|CATCH_AS_RIGHT)\((\w+).*/pair 100\ncatch \2 +0/p' "$source"
} >"$output.profile"

compile=("$@" -std=c++17 -w -pthread "$source" "-Wl,--wrap=__cxa_throw")
"${compile[@]}" -o "$output.plain"
"${compile[@]}" -o "$output.fast" -fplugin="$plugin" -fpass-plugin="$plugin" \
  -fverify-intermediate-code -mllvm -lstrace-exception-profile="$output.profile"
for program in "$output.plain" "$output.fast"; do
  { "$program" && "$program" terminate; } >"$program.out" 2>"$program.throws" ||
    { cat "$program.throws" >&2 && exit 1; }
done
diff "$output.plain.out" "$output.fast.out" >&2
cat "$output.fast.throws"
