"""Writes random programs that hold a secret in skipped places, and never copy the secret itself.

A program has a few random classes, some of whose members are skipped. Its statements fill those
members, leave the secret on the stack and in freed blocks, and then pass the objects about.
"""

import random
from dataclasses import dataclass

# Declarations, with @ for the name.
SECRET_TYPES = [
    "int @", "long @", "double @", "long double @", "char @[8]", "char @[40]", "int @[3]",
    "long @ : 40", "void *@", "std::string @", "std::vector<int> @", "std::vector<std::string> @",
    "std::optional<long> @", "std::array<char, 12> @",
]
# The second part gives the member a value. A member may also be left as it is found.
OPEN_TYPES = [
    ("char @", "@ = 'a'"), ("short @", "@ = 2"), ("int @", "@ = 3"), ("long @", "@ = 4"),
    ("bool @", "@ = true"), ("long double @", "@ = 1.5"), ("unsigned @ : 3", "@ = 5"),
    ("char @[24]", 'strcpy(@, "open")'), ("long @[3]", "@[1] = 6"),
    ("std::string @", '@ = "open"'), ("std::vector<short> @", "@.push_back(7)"),
    ("std::optional<long> @", "@.reset()"), ("std::variant<char, long double> @", "@ = 'b'"),
    ("union { char small; long large[2]; } @", "@.small = 'c'"),
]
MARKS = ["LSTRACE_SKIP #", "PRIVATE #", '[[clang::annotate("lstrace.skip")]] #']

# T is a class, and `object` a filled object of it. Its member m0 is skipped.
WAYS = [
    "byValue(object);",
    "byReference(object);",
    "byPointer(&object);",
    "byRvalue(T(object));",
    "T copy = returned(object); copy = object;",
    "const T &alias = referred(object); byReference(alias);",
    "T moved = std::move(object); fill(object); std::swap(moved, object);",
    "T several[2] = {object, object}; byReference(several);",
    "auto &[BINDINGS] = object;",
    "auto [BINDINGS] = object;",
    "const auto &[BINDINGS] = returned(object);",
    "auto [held, number] = std::pair(object, 1);",
    "auto closure = [object] { byReference(object); }; auto kept = closure; kept();",
    "auto closure = [&] { byValue(object); }; std::function<void()> erased = closure; erased();",
    "std::vector<T> row(2, object); row.push_back(object); for (auto &each : row) fill(each);",
    "std::list<T> chain{object}; for (T each : chain) byReference(each);",
    "std::deque<T> queue; queue.push_front(object); queue.back() = object;",
    "std::map<int, T> table; table[1] = object; for (auto &[key, each] : table) fill(each);",
    "std::optional<T> maybe = object; byReference(maybe); maybe.reset(); byValue(maybe);",
    "std::variant<char, T> either = object; either = 'x'; byValue(either); byReference(either);",
    "auto group = std::make_tuple('a', object); byValue(group);",
    "std::array<T, 2> pair{object, object}; pair[1] = object;",
    "auto owner = std::make_unique<T>(object); byReference(*owner); *owner = object;",
    "auto shared = std::make_shared<T>(); byValue(*shared); fill(*shared);",
    "T *fresh = new T; byReference(*fresh); untracedCopy(fresh, object); delete fresh;",
    "T unwritten; byReference(unwritten); byValue(unwritten);",
    "byReference(T()); byValue(T());",
    "untracedMaker<T>();",
    "try { throw object; } catch (T caught) { byReference(caught); }",
    "static T lasting; lasting = object; thread_local T own; own = object;",
    "byReference(std::ref(object));",
    "struct Derived : T { char more = 1; } derived; fill(derived); byReference<T>(derived);",
    "struct Outer { char tag; T inner; } outer{'o', object}; poke(&outer); byValue(outer);",
    "hidden = object; hide(hiddenValue); LSTRACE_SKIP T local = object;",
    "LSTRACE_SKIP std::string local; hide(local); auto closure = [local] {}; byValue(closure);",
    "LSTRACE_SKIP auto [left, right] = std::pair(secretBits(), secretBits()); left = right;",
    "std::map<Key, int> uses; LSTRACE_SKIP Key key; hide(key); uses[key]++; byReference(uses);",
    "LSTRACE_SKIP long at = secretBits(); Sparse sparse; sparse[at] = 1;",
    "LSTRACE_SKIP int chosen = secretBits(); switch (chosen) { case 1: byValue(1); }",
    "if (object.m0 == object.m0) byReference(object);",
    "Record record; memset(record.user, 'u', 8); hide(record.password); bounded(record.user, 8);",
    'Job *job = fromPool<Job>(); job->id = 1; strcpy(job->name, "open"); poke(job);',
    "Job *job = (Job *)malloc(sizeof(Job)); job = (Job *)realloc(job, 400); byReference(job[2]);",
]

PROLOGUE = """\
#include "support.h"
#define PRIVATE LSTRACE_SKIP
using Key = std::string;
struct Record { char user[8]; PRIVATE char password[24]; };
struct Job { int id; char name[64]; long when[3]; };
struct Sparse { int slot; LSTRACE_SKIP int &operator[](long) { return slot; } };
void bounded(const char *start, int size) { const char *cursor = start + size / 2; }
template <typename T> void byValue(T given) {}
template <typename T> void byReference(const T &given) {}
template <typename T> void byRvalue(T &&given) {}
template <typename T> void byPointer(T *given) { *given = T(*given); }
template <typename T> T returned(const T &given) { return given; }
template <typename T> const T &referred(const T &given) { return given; }
template <typename T> LSTRACE_SKIP void untracedCopy(T *to, const T &from) { *to = from; }
template <typename T> LSTRACE_SKIP void untracedMaker() { T unwritten; byReference(unwritten); }
"""


@dataclass
class Member:
    name: str
    declaration: str
    # The statement that gives it a value, or nothing.
    filling: str


def secret_member(chance: random.Random, name: str) -> Member:
    declaration = chance.choice(SECRET_TYPES)
    filling = "@ = secretBits()" if " : " in declaration else "hide(@)"
    return Member(name, chance.choice(MARKS).replace("#", declaration), filling)


def random_members(chance: random.Random, earlier_classes: list[str]) -> list[Member]:
    members = [secret_member(chance, "m0")]
    for number in range(1, chance.randint(2, 6)):
        name, kind = f"m{number}", chance.random()
        if kind < 0.2:
            members.append(secret_member(chance, name))
        elif kind < 0.4 and earlier_classes:
            members.append(Member(name, f"{chance.choice(earlier_classes)} @", "fill(@)"))
        else:
            declaration, filling = chance.choice(OPEN_TYPES)
            members.append(Member(name, declaration, filling if chance.random() < 0.7 else ""))
    chance.shuffle(members)
    return members


def define_class(name: str, members: list[Member], has_constructor: bool) -> list[str]:
    lines = [f"struct {name} {{"]
    lines += [f"  {each.declaration.replace('@', each.name)};" for each in members]
    if has_constructor:
        # With it, `T()` leaves the members unwritten.
        lines.append(f"  {name}() {{}}")
    lines += ["};", f"void fill({name} &object) {{"]
    lines += [f"  {each.filling.replace('@', 'object.' + each.name)};" for each in members]
    return lines + ["}"]


def write_program(seed: int) -> list[str]:
    """Defines `program_SEED::run`, which stores the number of the seed in `control`."""
    chance = random.Random(seed)
    lines = [f"namespace program_{seed} {{"]
    classes: list[str] = []
    members: list[Member] = []
    for number in range(chance.randint(1, 2)):
        members = random_members(chance, classes)
        classes.append(f"Class{number}")
        lines += define_class(classes[-1], members, chance.random() < 0.5)
    lines += [
        f"using T = {classes[-1]};",
        "LSTRACE_SKIP T hidden;",
        f"LSTRACE_SKIP {chance.choice(['long', 'std::string', 'double'])} hiddenValue;",
    ]
    names = [each.name for each in members]
    ways = chance.sample(WAYS, 4)
    for number, way in enumerate(ways):
        way = way.replace("BINDINGS", ", ".join(names))
        lines.append(f"__attribute__((noinline)) void way{number}(T &object) {{ {way} }}")
    lines += ["void run() {", f"  chooseSecret({seed});", "  T object;"]
    for number in range(len(ways)):
        lines.append(f"  fill(object), dirtyHeap(), dirtyStack(), way{number}(object);")
    return lines + [f"  int control = {seed};", "}", "}"]


def write_unit(seeds: range) -> str:
    lines = [line for seed in seeds for line in write_program(seed)]
    lines += ["int main() {", *(f"  program_{seed}::run();" for seed in seeds), "}"]
    return PROLOGUE + "\n".join(lines) + "\n"
