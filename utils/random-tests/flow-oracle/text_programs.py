"""Adds strings, streams and libc's functions for text to the random programs.

The model of a text is a list with the steps behind each of its characters. No character is a NUL or
a space, and each number that is formatted has two digits, so the model knows every length.
"""

from collections.abc import Callable

from programs import Program, Steps, Unit

Text = list[Steps]

LONGEST = 40
STRINGS = ("left", "right")


class TextProgram(Program):
    def __init__(self, unit: Unit, seed: int) -> None:
        super().__init__(unit, seed)
        self.texts: dict[str, Text] = {}

    def actions(self) -> list[Callable[[], None]]:
        return [
            *super().actions(), *[self.read_character] * 5, self.append, self.append_number,
            self.set_character, self.insert, self.take_part, self.through_stream, self.parse,
            self.format, self.concatenate,
        ]

    def declare(self) -> None:
        super().declare()
        self.unit.add("std::string left, right; char buffer[128];")
        for name in STRINGS:
            self.assign(name, f'{name} = "abc";', [frozenset()] * 3)

    def assign(self, name: str, statement: str, new: Text, kept: int = 0) -> None:
        """The statement leaves the first `kept` characters alone, and writes `new` after them."""
        self.unit.add(statement)
        self.texts[name] = [*self.texts.get(name, [])[:kept], *map(self.written_here, new)]

    def two_strings(self) -> tuple[str, str]:
        """Neither is longer than LONGEST."""
        for name in STRINGS:
            if len(self.texts[name]) > LONGEST:
                self.assign(name, f"{name}.erase(0, {LONGEST});", self.texts[name][LONGEST:])
        target, source = self.random.sample(STRINGS, 2)
        if max(len(self.texts[name]) for name in STRINGS) > LONGEST:
            return self.two_strings()
        return target, source

    def character(self) -> tuple[str, Steps]:
        text, steps = self.expression()
        return f"char('a' + (({text}) & 15))", steps

    def number(self) -> tuple[str, Steps]:
        text, steps = self.expression()
        return f"unsigned({text}) % 90 + 10", steps

    def read_character(self) -> None:
        name = self.random.choice(list(self.texts))
        # Mostly near the end, where the newest characters are.
        length = len(self.texts[name])
        index = length - 1 - min(self.random.randrange(length), self.random.randrange(length))
        self.store(self.scalar(), f"{name}[{index}]", {"": self.texts[name][index]})

    def append(self) -> None:
        name, _ = self.two_strings()
        text, steps = self.character()
        self.assign(name, f"{name} += {text};", [steps], len(self.texts[name]))

    def append_number(self) -> None:
        name, _ = self.two_strings()
        text, steps = self.number()
        self.assign(name, f'{name} += "#" + std::to_string({text});', [frozenset(), steps, steps],
                    len(self.texts[name]))

    def set_character(self) -> None:
        name = self.random.choice(list(self.texts))
        index = self.random.randrange(len(self.texts[name]))
        text, steps = self.character()
        line = self.unit.add(f"{name}[{index}] = {text};")
        self.texts[name][index] = self.written_here(self.unit.step(line, {"": steps})[""])

    def insert(self) -> None:
        target, source = self.two_strings()
        index = self.random.randrange(len(self.texts[target]))
        self.assign(target, f"{target}.insert({index}, {source});",
                    self.texts[source] + self.texts[target][index:], index)

    def take_part(self) -> None:
        target, source = self.two_strings()
        index = self.random.randrange(len(self.texts[source]))
        self.assign(target, f"{target} = {source}.substr({index});", self.texts[source][index:])

    def through_stream(self) -> None:
        target, source = self.two_strings()
        text, steps = self.number()
        take = self.random.choice(
            [f"{target} = stream.str()", f"stream >> {target}", f"getline(stream, {target})"])
        statement = f"{{ std::stringstream stream; stream << {source} << {text}; {take}; }}"
        self.assign(target, statement, [*self.texts[source], steps, steps])

    def parse(self) -> None:
        (first, steps), (second, _) = self.number(), self.number()
        digits = f'(std::to_string({first}) + " " + std::to_string({second}))'
        if self.random.random() < 0.4:
            self.store(self.scalar(), f"atoi({digits}.c_str())", {"": steps})
            return
        self.unit.add(self.random.choice([f"std::istringstream({digits}).operator>>(word);",
                                          f'sscanf({digits}.c_str(), "%u", &word);']))
        self.write("word", {"": steps})

    def format(self) -> None:
        _, source = self.two_strings()
        text, steps = self.number()
        statement = f'snprintf(buffer, sizeof buffer, "%u:%s", {text}, {source}.c_str());'
        self.assign("buffer", statement, [steps, steps, frozenset(), *self.texts[source]])

    def concatenate(self) -> None:
        first, second = self.two_strings()
        self.assign("buffer", f"strcpy(buffer, {first}.c_str());", self.texts[first])
        self.assign("buffer", f"strncat(buffer, {second}.c_str(), 5);", self.texts[second][:5],
                    len(self.texts["buffer"]))
