"""One submission's builds, each made when first needed."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass

from grader.basics.lazy import once
from grader.basics.storage import digest
from grader.basics.text import clip
from grader.errors import AssignmentError
from grader.languages.broken_tool import broken_tool
from grader.languages.c.build.attempts import BuildAttempt, attempts
from grader.languages.c.build.commands import OUT, module_flags
from grader.languages.c.build.compiler import Compiler
from grader.languages.c.build.diagnostics import MAX_OUTPUT_CHARACTERS, diagnostics_of, output_of
from grader.languages.c.build.prebuilt import Prebuilt
from grader.languages.c.build.rewriting import with_sanitizers_kept_on
from grader.languages.c.build.symbols import Symbols, read_symbols
from grader.languages.c.build.toolchain import (
    EMPTY_PROGRAM,
    SANITIZER_FLAGS,
    language_of,
    trial_build,
)
from grader.languages.c.listing import CListing
from grader.records.outcome import Finding
from grader.sandbox.protocol import Command, Ending, Execution, Run


@dataclass(frozen=True)
class Built:
    """What a step made, or nothing if it failed, and what the compiler said."""

    products: tuple[bytes, ...]
    diagnostics: tuple[Finding, ...] = ()
    output: str = ""
    warned: bool = False

    @property
    def failed(self) -> bool:
        """A submission of headers alone has no products, and has not failed."""
        return not self.products and bool(self.diagnostics)

    @property
    def binary(self) -> bytes | None:
        return self.products[0] if self.products else None


class Build:
    """The objects, modules and programs made from one submission."""

    def __init__(
        self, prebuilt: Prebuilt, run: Run, sources: Mapping[str, str], units: Sequence[str]
    ) -> None:
        self.prebuilt = prebuilt
        self.spec = prebuilt.assignment.spec
        self.run = run
        self.listing = CListing(sources)
        self._commands = prebuilt.commands
        self._units = list(units)
        self._attempts = attempts(prebuilt, sources, units)
        builds_driver = prebuilt.driver_name and not prebuilt.driver_is_prebuilt
        self._driver_units = [prebuilt.driver_name] if builds_driver else []

    @property
    def objects(self) -> Built:
        return self._compiled[1]

    @property
    def notes(self) -> Sequence[str]:
        return self._compiled[0].notes

    @once
    def _compiled(self) -> tuple[BuildAttempt, Built]:
        """The first attempt that compiles, or else the first attempt with its errors."""
        failures = []
        for attempt in self._attempts:
            built, ending = self._compile(attempt)
            if not built.failed:
                return attempt, built
            failures.append((attempt, built))
            if ending is not Ending.EXITED:
                break
        return failures[0]

    @property
    def _attempt(self) -> BuildAttempt:
        # With nothing to choose from, the other builds need not wait for the first.
        return self._attempts[0] if len(self._attempts) == 1 else self._compiled[0]

    def _compile(self, attempt: BuildAttempt) -> tuple[Built, Ending]:
        products, runs, warned = [], [], False
        for unit in self._units:
            compiler = self.prebuilt.tools.compiler(language_of(unit))
            flags = (*self._commands.graded_flags(unit), *attempt.flags_for(unit))
            built = self.run(self._commands.compile(unit, attempt.files, *flags, strict=True))
            was_strict = compiler.is_own and "-Werror" in compiler.flags
            if built.ending is Ending.EXITED and built.exit_status and was_strict:
                built = self.run(self._commands.compile(unit, attempt.files, *flags))
                warned = True
            runs.append(built)
            if not self._succeeded(built, unit):
                return self._report((), runs), built.ending
            products.append(built.files[OUT])
        return self._report(tuple(products), runs, warned), Ending.EXITED

    @once
    def symbols(self) -> Symbols:
        return read_symbols(self.run, self.objects.products, self.linker)

    @once
    def module(self) -> Built:
        return self.module_of(self.objects.products)

    def module_of(self, own: Sequence[bytes]) -> Built:
        drivers = []
        for unit in self._driver_units:
            built = self._quietly(unit, "-c", "-fno-builtin")
            if not self._succeeded(built, unit):
                return self._report((), [built])
            drivers.append(built.files[OUT])
        prebuilt = self.prebuilt
        objects = [*own, *drivers, *prebuilt.driver, prebuilt.allocators]
        flags = module_flags(prebuilt.host_linker, fixed_address=True)
        return self._link(self._commands.link(prebuilt.host_linker, objects, *flags))

    @once
    def program(self) -> Built:
        return self.program_of([*self.prebuilt.program_objects, *self.objects.products])

    def program_of(self, objects: Sequence[bytes]) -> Built:
        return self._link(self._commands.link(self.linker, objects, *self._program_flags))

    def objects_with(self, *flags: str) -> list[bytes] | None:
        """The units under further flags, by the first attempt that compiles. None if none does."""
        for attempt in self._attempts:
            objects = []
            for unit in self._units:
                own = ("-c", "-w", *self._commands.filling(unit), *attempt.flags_for(unit))
                built = self.run(self._commands.compile(unit, attempt.files, *own, *flags))
                if not built.succeeded or OUT not in built.files:
                    break
                objects.append(built.files[OUT])
            else:
                return objects
        return None

    @once
    def sanitized_module(self) -> bytes | None:
        prebuilt = self.prebuilt
        objects = [*prebuilt.sanitized_driver, prebuilt.allocators]
        return self._for_tool(objects, module_flags(prebuilt.host_linker), True, self._driver_units)

    @once
    def valgrind_module(self) -> bytes | None:
        prebuilt = self.prebuilt
        objects = [*prebuilt.driver, prebuilt.allocators]
        return self._for_tool(
            objects, module_flags(prebuilt.host_linker), False, self._driver_units
        )

    @once
    def sanitized_program(self) -> bytes | None:
        return self._for_tool(self.prebuilt.program_objects, self._program_flags, True)

    @once
    def valgrind_program(self) -> bytes | None:
        return self._for_tool(self.prebuilt.program_objects, self._program_flags, False)

    def optimised_digest(self) -> str | None:
        """The same for two sources that the optimiser finds to be the same program."""
        listings = self.compile_each(self.files, "-S", "-O2", "-g0")
        return None if listings is None else digest(*listings)

    @property
    def files(self) -> Mapping[str, bytes]:
        """The sources as they are compiled."""
        return self._attempt.files

    @property
    def units(self) -> Sequence[str]:
        return self._units

    def through(self, run: Run) -> "Build":
        """The same, with further commands sent elsewhere, for builds that no cache should keep."""
        other = copy(self)
        other.run = run
        return other

    def compile_unit(self, unit: str, files: Mapping[str, bytes], *flags: str) -> Execution:
        """One unit of these files, as the graded build has it, and under further flags."""
        own = (*self._commands.filling(unit), *self._attempt.flags_for(unit))
        return self.run(self._commands.compile(unit, files, *own, *flags))

    def compile_each(self, files: Mapping[str, bytes], *flags: str) -> tuple[bytes, ...] | None:
        """What the compiler makes of each unit of these files, or None if one does not compile."""
        products = []
        for unit in self._units:
            own_flags = (*flags, *self._attempt.flags_for(unit))
            built = self.run(self._commands.compile(unit, files, "-w", *own_flags))
            if not self._succeeded(built, unit):
                return None
            products.append(built.files[OUT])
        return tuple(products)

    @property
    def linker(self) -> Compiler:
        names = [*self._units, *self.spec.build.main]
        is_cpp = any(language_of(name) == "cpp" for name in names)
        return self.prebuilt.tools.compiler("cpp" if is_cpp else "c")

    @property
    def _program_flags(self) -> tuple[str, ...]:
        flags = self.linker.fixed_address_flags
        if self.spec.build.main and not self.linker.for_macos:
            # The assignment's main comes first, and so wins over one that was left in.
            flags += ("-Wl,--allow-multiple-definition",)
        return flags

    @once
    def _preprocessed(self) -> dict[str, bytes]:
        """The tools get the very code that was graded: `#if` cannot tell it that they are on."""
        texts = {}
        for unit in (*self._units, *self._driver_units):
            built = self._quietly(unit, "-E")
            if self._succeeded(built, unit):
                texts[unit] = with_sanitizers_kept_on(built.files[OUT])
        return texts

    def _for_tool(
        self,
        linked_in: Sequence[bytes],
        link_flags: Sequence[str],
        sanitize: bool,
        drivers: Sequence[str] = (),
    ) -> bytes | None:
        units = [*self._units, *drivers]
        if not units or any(unit not in self._preprocessed for unit in units):
            return None
        # The last unit's compiler links as well, so it must be the C++ one if there is any.
        units.sort(key=lambda unit: language_of(unit) == "cpp")
        objects = list(linked_in)
        for unit in units:
            name, text = (
                "unit.i" if language_of(unit) == "c" else "unit.ii",
                self._preprocessed[unit],
            )
            # Valgrind finds unset values only if they are left so, whatever the author's flags say.
            flags = (
                *(SANITIZER_FLAGS if sanitize else ()),
                *self._commands.filling(unit, sanitize),
            )
            flags += ("-w", *self._attempt.flags_for(unit))
            if unit == units[-1]:
                command = self._commands.compile_and_link(name, text, objects, *flags, *link_flags)
            else:
                command = self._commands.compile(name, {name: text}, "-c", *flags)
            built = self.run(command)
            if not self._succeeded(built, unit):
                return None
            objects.append(built.files[OUT])
        return objects[-1]

    def _quietly(self, unit: str, *flags: str) -> Execution:
        files = self._attempt.files
        if unit in self._driver_units:
            files = {**files, **self.prebuilt.driver_source}
        else:
            flags += self._attempt.flags_for(unit)
        return self.run(self._commands.compile(unit, files, "-w", *flags))

    def _link(self, command: Command) -> Built:
        linked = self.run(command)
        if self._succeeded(linked, self._units[0] if self._units else self.prebuilt.driver_name):
            return Built((linked.files[OUT],))
        return self._report((), [linked])

    def _succeeded(self, build: Execution, unit: str) -> bool:
        """A failure is the student's only if the same compiler can build something else."""
        if build.succeeded and OUT in build.files:
            return True
        language = language_of(unit)
        compiler = self.prebuilt.tools.compiler(language)
        if build.succeeded or build.ending is Ending.NOT_FOUND:
            raise broken_tool(compiler.program, build)
        name = "trial.c" if language == "c" else "trial.cpp"
        flagged = self.run(self._commands.compile_and_link(name, EMPTY_PROGRAM, [], "-w"))
        if flagged.succeeded:
            return False
        bare = self.run(trial_build(compiler, language))
        if not bare.succeeded:
            raise broken_tool(compiler.program, bare)
        raise AssignmentError(
            f"{compiler.program} cannot build even an empty program with the flags under "
            f'"build". Correct them, or install what they need:\n{output_of(flagged)}'
        )

    def _report(
        self, products: tuple[bytes, ...], runs: Sequence[Execution], warned: bool = False
    ) -> Built:
        # The failed step is the last, and matters most.
        findings = [f for run in reversed(runs) for f in diagnostics_of(run, self.listing)]
        output = clip("".join(map(output_of, runs)), MAX_OUTPUT_CHARACTERS)
        return Built(products, tuple(findings), output, warned)
