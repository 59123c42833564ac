"""Made-up homework in C or Python, and disguised copies of it. It is compared, never run."""

from collections.abc import Iterator, Sequence
from random import Random

FUNCTION_LINES = 20
VARIABLES = 5
# The share of statements that come from a stock which the whole class draws on.
IDIOM_SHARE = 0.6
_WORDS = "count total value index limit best size left right item sum step low high last rest"
_LIBRARY = ("abs", "min", "max", "pow", "floor", "round")


def program(seed: int, *, lines: int = 200, python: bool = False, disguise: int = 0) -> str:
    """A `disguise` other than 0 renames, reorders the functions, rewrites loops and pads."""
    style = Random(f"{seed} {disguise}")
    functions = [
        "\n".join(_Writer(Random(f"{seed}.{number}"), style, python, bool(disguise)).function())
        for number in range(lines // FUNCTION_LINES)
    ]
    if disguise:
        style.shuffle(functions)
    return "\n\n".join(functions) + "\n"


class _Writer:
    """`logic` decides what the function does, and `style` how it looks."""

    def __init__(self, logic: Random, style: Random, python: bool, disguised: bool) -> None:
        self._logic, self._style, self._python, self._disguised = logic, style, python, disguised
        self._names = style.sample(_WORDS.split(), VARIABLES)
        self._end = "" if python else ";"

    def function(self) -> Iterator[str]:
        name = f"{self._style.choice(self._names)}_{self._style.randrange(10_000)}"
        if self._python:
            yield f"def {name}(data, {', '.join(self._names)}):"
        else:
            yield f"int {name}(int *data, {', '.join(f'int {each}' for each in self._names)}) {{"
        for _ in range(3):
            yield from _indented([*self._statement(), *self._compound()])
        yield f"    {self._statement()[0]}"
        yield f"    return {' + '.join(self._names)}{self._end}"
        yield from () if self._python else "}"

    def _compound(self) -> list[str]:
        bound = self._logic.choice(self._names)
        if self._logic.random() < 0.5:
            return self._block("if", f"{bound} < {self._expression(self._logic, 1)}", self._body())
        body = [f"{bound} += data[i]{self._end}", *self._statement()]
        if self._disguised:
            start = "i = 0" if self._python else "int i = 0;"
            return [start, *self._block("while", f"{bound} > i", [*body, f"i += 1{self._end}"])]
        header = f"i in range({bound})" if self._python else f"int i = 0; i < {bound}; i++"
        return self._block("for", header, body)

    def _block(self, keyword: str, header: str, body: Sequence[str]) -> list[str]:
        if self._python:
            return [f"{keyword} {header}:", *_indented(body), ""]
        return [f"{keyword} ({header}) {{", *_indented(body), "}"]

    def _body(self) -> list[str]:
        return [*self._statement(), *self._statement()]

    def _statement(self) -> list[str]:
        is_idiom = self._logic.random() < IDIOM_SHARE
        source = Random(int(self._logic.paretovariate(0.5))) if is_idiom else self._logic
        lines = [f"{source.choice(self._names)} += {self._expression(source, 2)}{self._end}"]
        if self._disguised and self._style.random() < 0.5:
            unused = f"spare{self._style.randrange(10_000)} = {self._expression(self._style, 0)}"
            lines.append(unused if self._python else f"int {unused};")
        return lines

    def _expression(self, source: Random, depth: int) -> str:
        if depth == 0 or source.random() < 0.15:
            return source.choice([*self._names, str(source.randrange(2, 12))])
        left, right = self._expression(source, depth - 1), self._expression(source, 0)
        return source.choice(
            (
                f"({left} {source.choice('+-*/%')} {right})",
                f"data[{left}] {source.choice('+-*')} {right}",
                f"{source.choice(_LIBRARY)}({left}, {right})",
            )
        )


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}".rstrip() for line in lines]
