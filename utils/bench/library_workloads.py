"""The real libraries that the measures trace wholly."""

from dataclasses import dataclass

from harness import WORKLOADS, Bench

SELECT_LIBRARIES = f"--lstrace-list={WORKLOADS}/libraries.list"


@dataclass
class Library:
    driver: str
    rounds: int
    flags: tuple[str, ...]
    selection: str = SELECT_LIBRARIES


SERVICE = Library("service.cpp", 300, ("-pthread",), "--lstrace-all")
PNG = Library("png.c", 30, ("-lm",))
INTERPRETER = Library(
    "interpreter.c", 200, ("-I/usr/share/duktape", "/usr/share/duktape/duktape.c", "-lm")
)
JSON = Library("json.cpp", 100, ())
REQUESTS = Library(
    "requests.cpp",
    50,
    ("-std=c++20", "-pthread", "-DASIO_HAS_CO_AWAIT", "-DASIO_HAS_STD_COROUTINE"),
)

# The targets for default options, against the plain build.
WHOLLY_TRACED_LIMITS: dict[str, float] = {
    SERVICE.driver: 6, PNG.driver: 4.2, INTERPRETER.driver: 13, JSON.driver: 9, "sqlite.c": 8
}


def sqlite(bench: Bench) -> list[Library]:
    """No Debian package has its sources, so it is measured only where they are given."""
    if not bench.sqlite:
        return []
    flags = (f"-I{bench.sqlite}", f"{bench.sqlite}/sqlite3.c", "-lm", "-w")
    return [Library("sqlite.c", 20, flags, "--lstrace-all")]


def chosen(bench: Bench, *libraries: Library) -> list[Library]:
    return [library for library in libraries if bench.only in library.driver]
