"""How to build and run a program for the tracers that lstrace is compared with."""

from harness import WORKLOADS

XRAY = ("-fxray-instrument", "-fxray-instruction-threshold=1")
XRAY_RECORDING = (*XRAY, f"{WORKLOADS}/xray-on.cpp", "-lstdc++")
UFTRACE = ("uftrace", "record", "-a", "--no-libcall")
