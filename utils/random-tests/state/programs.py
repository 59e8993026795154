"""Writes random programs that change objects under many names, and report their own values."""

import random

STEPS = 4
STATEMENTS = 7

PRELUDE = """\
#include <lstrace/lstrace.h>
#include <world.h>
int total;
void Part::grow() { x += 100; }
static void bump(int &number) { number += 1000; }
static void clear(Part *part) { part->y = 0; }
static void raise(Box *box) { box->high = 99, box->low = 1; }
static void append(std::vector<int> &items) { items[0] = items[1] + 1; }
// Fills the ring, if that is small.
[[gnu::noinline]] static void spin() {
  for (volatile long turn = 0; turn < 20000;)
    turn = turn + 1;
}
"""

# `T` is `this->` or `other.`, `K` a new number, and `I` an index of 0 or 1.
CHANGES = [
    "T count = K;", "T count += K;", "T part.x = K;", "T part = {K, K};", "T low = K % 8;",
    "T high = K % 128;", "T cells[I] = K;", "T items[I] = K;", "T many[I] = K;",
    "T many[35] = K;", "T rows[I].y = K;", "T stock[I] = K;", "T name += 'x';",
    "T items.push_back(K);", "T rows.push_back({K, K});",
    "std::reverse(T items.begin(), T items.end());", "std::reverse(T rows.begin(), T rows.end());",
    "std::fill(T many.begin() + 34, T many.begin() + 37, K);",
    "bump(T count);", "bump(T items[I]);", "bump(T cells[I]);", "bump(local.x);", "bump(total);",
    "clear(&T part);", "clear(&T rows[I]);", "clear(&local);", "T part.grow();",
    "T rows[I].grow();", "append(T items);", "raise(this);", "raise(&other);", "*cell = K;",
    "local.y = K;", "total = K;",
]  # fmt: skip
# `S` is a later step, and `C` a pointer to a number.
CALLS = [
    "T S(other, C);",
    "other.S(*this, C);",
    "Partner::lend(&Box::S, this, &other, C);",
    "std::make_unique<Box>()->S(other, C);",
    "{ Box *fresh = new Box; fresh->S(*this, C); delete fresh; }",
    "{ Box nested; nested.S(*this, C); }",
]
CELLS = ["cell", "&local.x", "&total", "&T count", "&T part.y", "&T cells[2]"]


def fill_in(form: str, rng: random.Random, later: range) -> str:
    box = rng.choice(["this->", "other."])
    form = form.replace(" C)", f" {rng.choice(CELLS)})").replace("T ", box)
    if later:
        form = form.replace("S(", f"step<{rng.choice(later)}>(")
        form = form.replace("::S,", f"::step<{rng.choice(later)}>,")
    form = form.replace("[I]", f"[{rng.randrange(2)}]")
    while "K" in form:
        form = form.replace("K", str(rng.randrange(20, 999)), 1)
    return form


def write_step(number: int, later: range, rng: random.Random, spins: bool) -> str:
    lines = []
    for _ in range(STATEMENTS):
        is_call = later and rng.random() < 0.3
        lines.append(fill_in(rng.choice(CALLS if is_call else CHANGES), rng, later))
        if rng.random() < 0.25:
            lines.append("probe = report();")
    if spins:
        lines.insert(rng.randrange(len(lines)), "spin();")
    body = "\n  ".join(lines)
    return f"""template <> void Box::step<{number}>(Box &other, int *cell) {{
  Part local = {{{rng.randrange(9)}, {rng.randrange(9)}}};
  LSTRACE_SKIP Witness witness(this, other, cell, local);
  int probe;
  {body}
  probe = report();
}}
"""


def wraps_ring(seed: int) -> bool:
    return seed % 4 == 0


def write_programs(seeds: range) -> str:
    """One file, whose argument is the seed of the program to run."""
    text, cases = PRELUDE, ""
    for seed in seeds:
        rng = random.Random(seed)
        first, spinning = seed * STEPS, rng.randrange(2)
        for offset in reversed(range(STEPS)):
            later = range(first + offset + 1, first + STEPS)
            text += write_step(first + offset, later, rng, wraps_ring(seed) and offset == spinning)
        cases += f"  case {seed}: one->step<{first}>(*two, &total); break;\n"
    return f"""{text}int main(int, char **argv) {{
  Box *one = new Box, *two = new Box;
  switch (atoi(argv[1])) {{
{cases}  }}
}}
"""
