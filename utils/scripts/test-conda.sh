#!/usr/bin/env bash
# test-conda.sh [LLVM...]: runs the tests on conda-forge's builds of LLVM 20 and 21, which Debian 12
# lacks. It needs micromamba. Each is installed once, under $LSTRACE_CONDA_ROOT.
source "$(dirname "$0")/common.sh"

(($#)) || set -- 20 21

install_packages "$default_llvm" packages-build.txt packages-test.txt
install_npm_packages
status=0
for llvm; do
  prefix=$conda_root/llvm$llvm
  [[ -d $prefix ]] || micromamba create -y -p "$prefix" -c conda-forge \
    {clangxx,clangdev,llvmdev,llvm-tools,lld,compiler-rt}="$llvm"
  # The tests trace Debian's libraries, so this clang must see the system's headers. It has no
  # plugin for link-time optimization with GNU ld.
  sed -i --follow-symlinks 's|^--sysroot=.*|--sysroot=/ -fuse-ld=lld|' "$prefix"/bin/*.cfg
  # C needs no library of the environment's, and a run path there crashes any -static-pie program.
  sed -i --follow-symlinks '/-Wl,/d' "$prefix"/bin/*-clang.cfg
  folder=$(build_folder "$llvm")
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DLLVM_DIR="$prefix/lib/cmake/llvm" \
    -DLSTRACE_LIT="/usr/lib/llvm-$default_llvm/bin/lit" -DLSTRACE_WERROR=ON -DLSTRACE_ASSERTIONS=ON
  cmake --build "$folder" --parallel "$(nproc)" --target all lstrace-unit-tests
  "$folder/lit" --no-progress-bar test || status=1
done
exit "$status"
