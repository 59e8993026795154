"""Builds, runs and times the programs that the measures compare."""

import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parent / "workloads"

Words = Sequence[str | Path | int]


class Failure(Exception):
    """A program did not run as it should."""


@dataclass
class Row:
    label: str
    value: float
    baseline: float
    unit: str
    limit: float | None = None

    @property
    def ratio(self) -> float:
        return self.value / self.baseline

    @property
    def missed(self) -> bool:
        return self.limit is not None and self.ratio > self.limit

    @property
    def verdict(self) -> str:
        return "MISSED" if self.missed else "met"


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    stdout: str
    stderr: str

    @property
    def reported(self) -> float:
        """The figure that a workload prints on standard error."""
        return float(self.stderr.split()[-1])


@dataclass
class Variant:
    """One way to run a workload."""

    command: Words
    options: str = ""
    traced: bool = False


def median(runs: list[Run], figure: str = "seconds") -> float:
    return float(statistics.median(getattr(run, figure) for run in runs))


def wait_for(child: "subprocess.Popen[bytes]") -> resource.struct_rusage:
    usage: resource.struct_rusage
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return usage


def cpu_seconds(usage: resource.struct_rusage) -> float:
    return usage.ru_utime + usage.ru_stime


class Bench:
    def __init__(
        self, prefix: Path, scratch: Path, repeats: int, only: str, sqlite: Path | None
    ) -> None:
        self.scratch = scratch
        self.repeats = repeats
        self.only = only
        self.sqlite = sqlite and sqlite.resolve()
        self.lstrace = prefix / "bin/lstrace"
        self._wrapper = prefix / "bin/lstrace-clang"
        self._outputs = scratch / "outputs"
        self._outputs.mkdir()
        self._clang = Path(self.run([self._wrapper, "-print-prog-name=clang"]).stdout.strip())

    def tool(self, name: str) -> Path:
        """One of the tools of the LLVM that lstrace was built for."""
        return self._clang.with_name(name)

    def select(self, *functions: str) -> str:
        """The wrapper's flag that selects these functions."""
        path = self.scratch / f"{'-'.join(functions)}.list"
        path.write_text("".join(f"fun:{function}\n" for function in functions))
        return f"--lstrace-list={path}"

    def compiler(self, source: str | Path, flags: Words) -> Words:
        """Plain clang, unless one of the flags is the wrapper's."""
        wrapped = any(str(flag).startswith("--lstrace") for flag in flags)
        suffix = "++" if Path(source).suffix == ".cpp" else ""
        driver = f"{self._wrapper if wrapped else self._clang}{suffix}"
        return [driver, "-O2", "-g", WORKLOADS / source, *flags]

    def build(self, name: str, source: str | Path, *flags: str | Path) -> Path:
        program = self.scratch / name
        self.run([*self.compiler(source, flags), "-o", program])
        return program

    def run(self, command: Words, options: str = "", quiet: bool = False) -> Run:
        """Runs in an emptied folder, where traces() then finds what it wrote."""
        shutil.rmtree(self._outputs)
        self._outputs.mkdir()
        words = [str(word) for word in command]
        environment = {**os.environ, "LSTRACE_OPTIONS": options}
        with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
            start = time.perf_counter()
            child = subprocess.Popen(
                words,
                cwd=self._outputs,
                env=environment,
                stdout=subprocess.DEVNULL if quiet else stdout,
                stderr=stderr,
            )
            usage = wait_for(child)
            seconds = time.perf_counter() - start
            stdout.seek(0)
            stderr.seek(0)
            megabytes = usage.ru_maxrss / 1024
            run = Run(seconds, cpu_seconds(usage), megabytes, stdout.read(), stderr.read())
        if child.returncode:
            raise Failure(f"{' '.join(words)} exited {child.returncode}:\n{run.stderr}")
        return run

    def traces(self) -> list[Path]:
        return sorted(self._outputs.glob("*.lstrace"))

    def interleave(self, *jobs: Callable[[], Run], repeats: int = 0) -> list[list[Run]]:
        """Each job's runs. They take turns, so that the machine's drift affects all alike."""
        rounds = [[job() for job in jobs] for _ in range(repeats or self.repeats)]
        return [list(runs) for runs in zip(*rounds)]

    def compare(self, *variants: Variant, figure: str = "seconds", repeats: int = 0) -> list[float]:
        """The median figure of each variant. All must print the same."""

        def job(variant: Variant) -> Callable[[], Run]:
            def run() -> Run:
                result = self.run(variant.command, variant.options)
                if variant.traced and not self.traces():
                    raise Failure(f"{variant.command[0]} wrote no trace")
                return result

            return run

        results = self.interleave(*map(job, variants), repeats=repeats)
        outputs = {run.stdout for runs in results for run in runs}
        if len(outputs) > 1:
            raise Failure(f"the variants of {variants[0].command[0]} disagree: {outputs}")
        return [median(runs, figure) for runs in results]

    def compare_at_once(self, *commands: Words) -> list[float]:
        """Each command's mean CPU time, while all share one core. All must print the same.

        The machine's speed changes from second to second, by more than a few percent. Programs
        that take turns by the millisecond meet the same changes.
        """
        self.compare(*map(Variant, commands), repeats=1)
        core = str(min(os.sched_getaffinity(0)))
        totals = [0.0] * len(commands)
        turns = 5 * self.repeats
        for _ in range(turns):
            children = [
                subprocess.Popen(
                    ["taskset", "--cpu-list", core, *map(str, command)],
                    cwd=self._outputs,
                    env={**os.environ, "LSTRACE_OPTIONS": ""},
                    stdout=subprocess.DEVNULL,
                )
                for command in commands
            ]
            for index, child in enumerate(children):
                totals[index] += cpu_seconds(wait_for(child))
                if child.returncode:
                    raise Failure(f"{commands[index][0]} exited {child.returncode}")
        return [total / turns for total in totals]

    def rounds_for(self, size: int, program: Path, sample_rounds: int) -> int:
        """The rounds that make a program's whole trace about `size` bytes long."""
        sizes = []
        for rounds in (sample_rounds, 2 * sample_rounds):
            self.run([program, rounds], "mode=all")
            sizes.append(self.traces()[0].stat().st_size)
        return size * sample_rounds // (sizes[1] - sizes[0]) + 1
