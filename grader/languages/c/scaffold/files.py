"""The C files of an assignment's folder, and the keys of the YAML that name them."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.languages.c.scaffold.calling.binding import Binding, Code
from grader.languages.c.scaffold.calling.demos import standalone
from grader.languages.c.scaffold.reading.c_types import Pointer, Prototype, Void, declare
from grader.languages.c.scaffold.reading.compiling import CompilerSettings
from grader.languages.c.scaffold.reading.sources import Sources
from grader.languages.c.scaffold.templates import rendered

# The stand-ins for Windows come ahead of a file's own first line, which such code relies on.
_SYSTEMS_CODE = re.compile(r"#\s*define\s+_\w+_SOURCE|<(unistd|pthread|sys/\w+)\.h>")


@dataclass
class CFiles:
    """What is known of the assignment's C, from which its files are written."""

    sources: Sources
    build: CompilerSettings
    prototypes: tuple[Prototype, ...] = ()
    bindings: dict[str, Binding] = field(default_factory=dict)

    @property
    def driver(self) -> str:
        name = f"driver{self._suffix}"
        return f"grading_{name}" if name in self.sources.solutions else name

    def files(self, kept: Collection[str], unworked: Mapping[str, str]) -> dict[str, str]:
        sources = self.sources
        files = {f"solution/{name}": text for name, text in sources.solutions.items()}
        # A program's headers are its solution's own business.
        place = "solution" if sources.header is None else "starter"
        files |= {f"{place}/{name}": text for name, text in sources.headers.items()}
        if sources.header is not None:
            files[self.driver] = self.driver_text(kept, unworked)
        if demos := self._demos(kept):
            files[f"try{self._suffix}.j2"] = rendered(
                "try.c.j2.j2", header=sources.header, prelude=self.build.prelude, demos=demos
            )
        return files

    def keys(self, kept: Collection[str]) -> dict[str, Any]:
        sources, settings = self.sources, self.build
        compiler = {"compiler": settings.compiler, **settings.identity, "flags": settings.flags}
        compiler["substitutes"] = [settings.substitute]
        build: dict[str, Any] = {"cpp" if sources.cpp else "c": compiler, "link_flags": ["-lm"]}
        own_files, keys = list(sources.solutions), dict[str, Any]()
        if sources.header is None:
            own_files += sources.headers
            if not _SYSTEMS_CODE.search("\n".join(sources.solutions.values())):
                build["first_year_habits"] = True
        else:
            keys["submission"] = {"files": own_files}
            build |= {"headers": [f"starter/{n}" for n in sources.headers], "driver": self.driver}
        keys |= {"build": build, "reference": {"solution": [f"solution/{n}" for n in own_files]}}
        if self._demos(kept):
            name = f"try{self._suffix}"
            command = f"{settings.compiler} -g {name} {' '.join(sources.solutions)} -lm -o try"
            keys |= {"reproducer": f"{name}.j2", "reproducer_command": f"{command} && ./try"}
        return keys

    def driver_text(self, kept: Collection[str], unworked: Mapping[str, str]) -> str:
        bindings = [self.bindings[name] for name in kept]
        return rendered(
            "driver.c.j2",
            header=self.sources.header,
            prelude=self.build.prelude,
            cpp=self.sources.cpp,
            stock={name for binding in bindings for name in binding.marshal.stock},
            helpers={name: text for b in bindings for name, text in b.marshal.helpers.items()},
            functions={binding.name: _statements(binding, binding.driver) for binding in bindings},
            unworked=[(p, unworked[p.name]) for p in self.prototypes if p.name in unworked],
        )

    def _demos(self, kept: Collection[str]) -> dict[str, list[str]]:
        return {
            name: [standalone(line) for line in _statements(binding, binding.demo)]
            for name, binding in self.bindings.items()
            if name in kept and binding.demo is not None and not binding.facts.globals_written
        }

    @property
    def _suffix(self) -> str:
        return ".cpp" if self.sources.cpp else ".c"


def _statements(binding: Binding, code: Code) -> list[str]:
    returns, call = binding.prototype.returns, f"{binding.call};"
    if not isinstance(returns, Void):
        const = isinstance(returns, Pointer) and returns.const and not returns.spelling
        call = f"{'const ' * const}{declare(returns, 'result')} = {call}"
    return [*code.before, *code.buffers, call, *code.after, *code.cleanup]
