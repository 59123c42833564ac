"""One compiler, with the flags that make it behave alike on every machine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.assignment.spec import CompilerSpec
from grader.languages.c.build.identity import (
    IMAGE_VERSIONS,
    CompilerIdentity,
    family_named,
    identity_in,
    version_named,
)

PATTERN_FLAG = "-ftrivial-auto-var-init=pattern"
NO_PATTERN_FLAG = "-ftrivial-auto-var-init=uninitialized"
# As on x86-64 Debian. Arm has an unsigned `char` and fuses a * b + c, and Ubuntu fortifies calls.
_LEVELLING_FLAGS = ("-fsigned-char", "-ffp-contract=off", "-U_FORTIFY_SOURCE")
# Only x86 stops a program that divides by zero. Arm answers 0.
_DIVISION_FLAGS = ("-fsanitize=integer-divide-by-zero", "-fsanitize-undefined-trap-on-error")
# Warnings that gcc 14 and clang 16 turned into errors.
_PROMOTED_WARNINGS = (
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-pointer-types",
)


@dataclass(frozen=True)
class Compiler:
    program: str
    flags: tuple[str, ...]
    fallback_flags: tuple[str, ...]
    # Whether its warnings are those that the assignment means.
    is_own: bool
    version: str
    fills_locals: bool
    for_macos: bool
    # Why its verdicts may differ from those of the assignment's own.
    shortfalls: tuple[str, ...] = ()
    # For the build that is graded, as against those for the memory tools.
    plain_flags: tuple[str, ...] = ()

    @property
    def fixed_address_flags(self) -> tuple[str, ...]:
        # Older ASan crashes now and then in a position-independent program on a newer kernel.
        return () if self.for_macos else ("-no-pie",)


def describe_compiler(
    program: str, version: str, wanted: CompilerSpec, key: str, macros_under: Callable[[str], bytes]
) -> Compiler:
    """`key` is the place of `wanted` in the YAML. `macros_under` is empty for an unknown flag."""
    filling = macros_under(PATTERN_FLAG)
    macros = filling or macros_under("-w")
    identity = identity_in(macros)
    known = [flag for flag in wanted.optional_flags if macros_under(flag)]
    difference = _difference(program, identity, wanted, key)
    shortfalls = [difference] if difference else []
    if not filling:
        shortfalls.append(
            f"This {program} lacks {PATTERN_FLAG}, so an unset variable may be right by luck."
        )
    if b"__SIZEOF_POINTER__ 4" in macros:
        shortfalls.append(f"This {program} builds 32-bit programs, where `long` is smaller.")
    dropped = [flag for flag in wanted.optional_flags if flag not in known]
    if dropped and (difference or wanted.version is None):
        version += f", without {' '.join(dropped)}"
    warnings = _without_ubuntus_warnings(wanted.flags) if b"__clang__" not in macros else ()
    if difference and key == "build.c":
        warnings += tuple(f"-Wno-error={name}" for name in _PROMOTED_WARNINGS)
    return Compiler(
        program=program,
        flags=(*_LEVELLING_FLAGS, *warnings, *wanted.flags, *known),
        fallback_flags=wanted.fallback_flags,
        is_own=difference is None,
        version=version,
        fills_locals=bool(filling),
        for_macos=b"__APPLE__" in macros,
        shortfalls=tuple(shortfalls),
        plain_flags=() if b"__x86_64__" in macros else _DIVISION_FLAGS,
    )


def _difference(
    program: str, found: CompilerIdentity | None, wanted: CompilerSpec, key: str
) -> str | None:
    """How this compiler differs from the assignment's own, if it does."""
    family = wanted.family or family_named(wanted.compiler)
    version = wanted.version or version_named(wanted.compiler)
    is_same = found and family in (None, found.family) and version in (None, found.major)
    if program in wanted.substitutes and not (is_same and version):
        return f"{wanted.compiler} is not installed, so {program} stood in."
    if (family or version) and not is_same:
        own = " ".join(str(part) for part in (family or wanted.compiler, version) if part)
        return f"{program} is {found or 'another compiler'} here, and the assignment's is {own}."
    is_newer = found and found.major > IMAGE_VERSIONS[found.family]
    if found and is_newer and not version and any(map(makes_warnings_errors, wanted.flags)):
        return (
            f"{found} may warn where the assignment's compiler does not, so warnings cost nothing "
            f"until staff set `{key}.version`."
        )
    return None


def makes_warnings_errors(flag: str) -> bool:
    return flag.startswith("-Werror") or flag == "-pedantic-errors"


def _without_ubuntus_warnings(flags: Sequence[str]) -> tuple[str, ...]:
    """Ubuntu's gcc checks formats unasked, which would decide a score under -Werror."""
    if any("format" in flag for flag in flags):
        return ()
    return ("-Wno-format-security",) if "-Wall" in flags else ("-Wformat=0",)
