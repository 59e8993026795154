#!/usr/bin/env python3
"""Checks the SQL of docs/guide/many-traces.md in DuckDB and Spark against lstrace's own answers."""

import argparse
import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parents[2] / "docs"
TRACES, HOSTS = 200, 5

Answer = list[tuple[Any, ...]]
Engine = Callable[[str], Answer]


def blocks(language: str) -> list[str]:
    page = (DOCS / "guide/many-traces.md").read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)


def record_fleet(prefix: Path) -> None:
    compiler = prefix / "bin/lstrace-clang"
    source = DOCS / "examples/fleet.c"
    subprocess.run([compiler, "-O2", "--lstrace-all", source, "-o", "fleet"], check=True)
    for number in range(TRACES):
        script = f"ulimit -c 0; hostname web{number % HOSTS} && exec ./fleet {number}"
        environment = {**os.environ, "LSTRACE_OPTIONS": f"output={number}.lstrace"}
        subprocess.run(["unshare", "-r", "--uts", "sh", "-c", script], env=environment)


def own_answers(lstrace: Path) -> list[Answer]:
    def read(command: str, trace: Path) -> list[dict[str, Any]]:
        lines = subprocess.check_output([lstrace, command, "--json", trace]).splitlines()
        return [json.loads(line) for line in lines]

    crashes: Counter[tuple[str, str, str]] = Counter()
    limits: Counter[tuple[str, str]] = Counter()
    durations: Answer = []
    for trace in Path().glob("*.lstrace"):
        for frame in read("stack", trace):
            arguments = frame["arguments"] if frame["state"] == "open" else {}
            crashes.update((frame["function"], name, text) for name, text in as_json(arguments))
    # The processes ran one after another. Read together, they share a clock, as the rows did.
    began, size = 0, 0
    for event in read("show", Path("all")):
        match event["function"], event["event"]:
            case "read_limit", "return":
                limits[str(event["value"]), event["host"]] += 1
            case "handle", "enter":
                began = event["time"]
            case "handle", "store":
                size = event["value"]
            case "handle", "return":
                durations.append((event["time"] - began, "size", str(size)))
    return [
        sorted(((*key, count) for key, count in crashes.items()), key=lambda row: (-row[3], row)),
        sorted((*key, count) for key, count in limits.items()),
        sorted(durations, key=lambda row: (-row[0], row[2]))[:5],
    ]


def as_json(values: dict[str, Any]) -> list[tuple[str, str]]:
    return [(name, json.dumps(value)) for name, value in values.items()]


def start_duckdb() -> Engine:
    database = importlib.import_module("duckdb").connect()
    return lambda query: list(database.execute(query).fetchall())


def start_spark() -> Engine:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    builder = importlib.import_module("pyspark.sql").SparkSession.builder
    builder = builder.master("local[2]").config("spark.ui.enabled", "false")
    session = builder.config("spark.sql.shuffle.partitions", "2").getOrCreate()
    return lambda query: [tuple(row) for row in session.sql(query).collect()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, default=Path("build"), help="holds bin/lstrace")
    prefix = parser.parse_args().prefix.resolve()
    lstrace = prefix / "bin/lstrace"
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        record_fleet(prefix)
        subprocess.run([lstrace, "pack", *Path().glob("*.lstrace"), "-o", "all"], check=True)
        subprocess.run([lstrace, "export", "--format=rows", "all", "-o=events.jsonl"], check=True)
        rows = len(Path("events.jsonl").read_text().splitlines())
        expected = own_answers(lstrace)
        for name, start, parquet in (
            ("duckdb", start_duckdb, "'events.parquet'"),
            ("spark", start_spark, "parquet.`events.parquet`"),
        ):
            run = start()
            for statement in blocks(name)[0].split(";")[:-1]:
                run(statement)
            queries = [*blocks("sql"), f"SELECT count(*) FROM {parquet}"]
            for number, (query, wanted) in enumerate(zip(queries, [*expected, [(rows,)]]), 1):
                found = run(query)
                agrees = bool(wanted) and found == wanted
                print(f"{name}, query {number}:", "agrees" if agrees else f"{found} != {wanted}")
                failures += not agrees
            Path("events.parquet").rename(f"{name}.parquet")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
