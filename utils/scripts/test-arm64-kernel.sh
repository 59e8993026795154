#!/usr/bin/env bash
# test-arm64-kernel.sh [TEST...]: runs the AArch64 tests under Debian's arm64 kernel, in QEMU.
source "$(dirname "$0")/common.sh"

readonly prefix=$PWD/build guest=$PWD/build/arm64-guest

# Unpacks the kernel's package, with a package list of its own, and installs nothing.
fetch_kernel() (
  mkdir -p "$guest/apt/lists/partial"
  cd "$guest/apt"
  touch status
  local options=(-o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$PWD"
    -o "Dir::State::status=$PWD/status" -o "Dir::Cache=$PWD") package
  apt-get "${options[@]}" update -qq
  package=$(apt-cache "${options[@]}" depends linux-image-cloud-arm64 | sed -n 's/.*Depends: //p')
  apt-get "${options[@]}" download -qq "$package"
  dpkg-deb --fsys-tarfile ./*.deb | tar -xO --wildcards './boot/vmlinuz-*' > ../kernel.part
  mv ../kernel.part ../kernel
  rm -r "$guest/apt"
)

make_root() (
  rm -rf "$guest/root"
  mkdir -p "$guest/root"
  "clang-$default_llvm" --target=aarch64-linux-gnu -O1 -static -Wall -Wextra -Werror \
    utils/scripts/arm64-guest/init.c -o "$guest/root/init"
  cd "$guest/root"
  mkdir -p dev lib proc tmp ".$prefix/lib"
  cp -a /usr/aarch64-linux-gnu/lib/{ld-linux*,lib{c,m,stdc++,gcc_s,atomic}.so.*} lib
  cp -a "$prefix/lib/aarch64-linux-gnu" ".$prefix/lib"
  find . | cpio --quiet -o -H newc > ../root.cpio
)

install_packages "$default_llvm" packages-arm64-kernel.txt
[[ -d $prefix/lib/aarch64-linux-gnu ]] || build_for_tests "$default_llvm"
[[ -f $guest/kernel ]] || fetch_kernel
make_root

rm -f "$guest"/{job,status}
env -C "$guest" qemu-system-aarch64 -M virt -cpu max,pauth-impdef=on -smp 2 -m 2G \
  -display none -nic none -serial file:console.log -semihosting-config enable=on,userspace=on \
  -kernel kernel -initrd root.cpio -append 'console=ttyAMA0 quiet' &
trap 'kill $!' EXIT
"$prefix/lit" --no-progress-bar --param "arm64-guest=python3 $PWD/utils/scripts/arm64-guest/run.py $guest" \
  "${@:-test/aarch64}"
