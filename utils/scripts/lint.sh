#!/usr/bin/env bash
# Checks the format, style and types of all the code.
source "$(dirname "$0")/common.sh"

build_for_tests "$default_llvm"
install_packages "$default_llvm" packages-lint.txt

on_files() {
  local patterns
  read -ra patterns <<<"$1"
  shift
  echo "lint: ${patterns[*]}"
  git ls-files -z -- "${patterns[@]}" | xargs -0 "$@"
}

# These use one core each, so they run beside clang-tidy.
{
  on_files '*.h *.c *.cpp' "clang-format-$default_llvm" --dry-run --Werror
  on_files '*.py' flake8
  on_files '*.sh .ci/run utils/package/completion' shellcheck --shell=bash --external-sources
  echo "lint: mypy"
  for folder in utils/{bench,editor,random-tests/*,scripts} test/support; do
    mypy --strict --cache-dir=build/mypy "$folder"
  done
  echo "lint: eslint and tsc"
  npm run --silent lint
} &
other_linters=$!

echo "lint: clang-tidy"
"run-clang-tidy-$default_llvm" -quiet -hide-progress -p build '\.cpp$'
# The programs that tests and benchmarks trace are not in the build. They have their users' names,
# unused variables, empty handlers, fixed seeds and atoi on purpose.
read -ra libraries < <(pkg-config --cflags eigen3 Qt6Core)
on_files 'test/*.cpp utils/bench/*.cpp passes/*/support/*.cpp :!test/unit :!test/fuzz' \
  -P "$(nproc)" -I '{}' "clang-tidy-$default_llvm" --quiet '{}' \
  --checks='-*-identifier-naming,-*-generator-seed,-*-empty-catch,-*-unused-local-*,-*-unchecked-string-*' \
  -- -std=c++23 -w -Iruntime-lib{,/include,/src} -DASIO_HAS_CO_AWAIT -DASIO_HAS_STD_COROUTINE \
  -DFMT_HEADER_ONLY -fPIC -isystem build/llvm-headers "${libraries[@]/#-I/-isystem}"
wait "$other_linters"
