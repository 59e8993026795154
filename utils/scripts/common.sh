# Shared by the scripts here. They run from the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

readonly default_llvm=22
# shellcheck disable=SC2034  # For the scripts that install from conda-forge.
readonly conda_root=${LSTRACE_CONDA_ROOT:-${XDG_CACHE_HOME:-$HOME/.cache}/lstrace}

# install_packages LLVM LIST...: installs those packages of the lists that are missing.
install_packages() {
  local llvm=$1 package missing=() as_root=()
  shift
  for package in $(cd utils/scripts && sed "s/#.*//; s/@/$llvm/" "$@"); do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs the clients that test the debugger, the page and the MCP server, and JavaScript's linters.
install_npm_packages() {
  # Node.js from outside Debian brings its own npm, and conflicts with Debian's.
  command -v npm >/dev/null || install_packages "$default_llvm" <(echo npm)
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --silent
}

build_folder() {
  if (($1 == default_llvm)); then echo build; else echo "build-$1"; fi
}

# configure LLVM [CMAKE_OPTION...]
configure() {
  local llvm=$1
  shift
  install_packages "$llvm" packages-build.txt
  CC=clang-$llvm CXX=clang++-$llvm cmake -S . -B "$(build_folder "$llvm")" -G Ninja --log-level=WARNING \
    -DLLVM_DIR="/usr/lib/llvm-$llvm/lib/cmake/llvm" "$@"
}

# build LLVM TARGET...
build() {
  cmake --build "$(build_folder "$1")" --parallel "$(nproc)" --target "${@:2}"
}

# build_for_tests LLVM
build_for_tests() {
  local cross_targets=
  install_packages "$1" packages-build.txt packages-test.txt
  install_npm_packages
  if (($1 == default_llvm)) && [[ $(uname -m) != aarch64 ]]; then
    install_packages "$1" packages-arm64.txt
    cross_targets=aarch64-linux-gnu
  fi
  configure "$1" -DLSTRACE_WERROR=ON -DLSTRACE_ASSERTIONS=ON -DLSTRACE_CROSS_TARGETS="$cross_targets"
  build "$1" all lstrace-unit-tests
}
