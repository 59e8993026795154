#!/usr/bin/env bash
# test.sh [LLVM...]: installs what is missing, builds lstrace, and runs its tests on each version.
source "$(dirname "$0")/common.sh"

status=0
reports=()
for llvm in "${@:-$default_llvm}"; do
  build_for_tests "$llvm"
  folder=$(build_folder "$llvm")
  reports+=("$folder/test/results.json")
  rm -f "${reports[-1]}"
  "$folder/lit" --no-progress-bar -o "${reports[-1]}" test || status=1
done
python3 utils/scripts/count_results.py "${reports[@]}" || status=1
exit "$status"
