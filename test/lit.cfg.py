"""lit's settings. docs/internals/testing.md lists the substitutions and features."""

import os
import re
import shlex
import shutil
import sys

import lit.formats

config, lit_config = globals()["config"], globals()["lit_config"]

if "build" not in lit_config.params:
    lit_config.fatal("run the tests with the build folder's `lit`")
lit_config.load_config(config, f"{lit_config.params['build']}/test/lit.site.cfg.py")

config.name = "lstrace"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs", "fuzz", "support"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = f"{config.prefix}/test"
config.available_features.add(f"llvm-{config.llvm_major}")
if "slow" in lit_config.params:
    config.available_features.add("slow")
# `npm ci` installs the debugger's client and the browser's driver.
if shutil.which("node") and os.path.isdir(f"{config.test_source_root}/../node_modules"):
    config.available_features.add("npm-packages")
# GNU ld needs it for link-time optimization.
if os.path.exists(f"{config.llvm_bin}/../lib/LLVMgold.so"):
    config.available_features.add("gold-plugin")

if os.path.isdir(f"{config.prefix}/lib/aarch64-linux-gnu"):
    config.available_features.add("aarch64")
# See utils/scripts/test-arm64-kernel.sh.
arm64_runner = lit_config.params.get("arm64-guest", "qemu-aarch64 -L /usr/aarch64-linux-gnu")
config.available_features.add("arm64-kernel" if "arm64-guest" in lit_config.params else "qemu-user")

# For FileCheck, not, split-file and LLVM's other tools. conda-forge has some in libexec.
tools = f"{config.llvm_bin}:{config.llvm_bin}/../libexec/llvm"
# See utils/scripts/test-ecosystem.sh.
if "conda-tools" in lit_config.params:
    config.available_features.add("conda-tools")
    tools += f":{lit_config.params['conda-tools']}"
config.environment["PATH"] = f"{tools}:{config.environment['PATH']}"
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

root = os.path.dirname(config.test_source_root)
plugin = f"{config.prefix}/lib/lstrace/lstrace-{config.llvm_major}.so"
check_case = f"{config.test_source_root}/support/check_case.py"
check_why = f"{config.test_source_root}/support/check_why.py"
commands = {
    "%lstrace-clang++": [f"{config.prefix}/bin/lstrace-clang++"],
    "%lstrace-clang": [f"{config.prefix}/bin/lstrace-clang"],
    "%lstrace": [f"{config.prefix}/bin/lstrace"],
    "%clang++": [f"{config.llvm_bin}/clang++"],
    "%clang": [f"{config.llvm_bin}/clang"],
    "%opt": [f"{config.llvm_bin}/opt", f"-load-pass-plugin={plugin}"],
    "%check-case": [sys.executable, check_case, "--prefix", config.prefix],
    "%check-why": [sys.executable, check_why, "--prefix", config.prefix],
    "%names-causes": [sys.executable, f"{config.test_source_root}/support/names_causes.py"],
    "%arm64-runner": [arm64_runner],
    "%arm64-run": shlex.split(arm64_runner),
    "%python": [sys.executable],
    "%plugin": [plugin],
    "%prefix": [config.prefix],
    "%root": [root],
    "%llvm-major": [config.llvm_major],
}
config.substitutions += [(re.escape(name), shlex.join(words)) for name, words in commands.items()]

# IR as clang emits it, and then with the markers in it.
config.substitutions[:0] = [
    ("%emit-ir", "-g -I%prefix/include -Xclang -disable-llvm-passes -fno-discard-value-names"
     " -S -emit-llvm -o -"),
    ("%instrument", "%opt -S -passes=lstrace-instrument,verify"),
]
