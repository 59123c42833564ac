"""The Debian and Ubuntu packages that hold an assignment's C and C++ toolchain."""

from pathlib import PurePosixPath

from grader.assignment.spec import AssignmentSpec, CompilerSpec
from grader.languages.c.build.identity import IMAGE_VERSIONS, family_named, version_named
from grader.languages.system_needs import SystemNeeds

# Ubuntu 22.04 has older versions of gcc too, which cannot fill unset variables.
_ON_GRADESCOPE = {"gcc": range(12, 13), "clang": range(11, 16)}
_PACKAGES_OF_TOOL = {"make": ("make",), "cmake": ("cmake", "make", "pkg-config")}


def system_needs(spec: AssignmentSpec) -> SystemNeeds:
    compilers = [compiler for compiler in (spec.build.c, spec.build.cpp) if compiler]
    packages, further, beyond = {"binutils", "libc6-dev", "valgrind"}, set(), set()
    if spec.build.project:
        packages.update(_PACKAGES_OF_TOOL[spec.build.project.tool])
    for compiler in compilers:
        is_cpp = "++" in compiler.compiler
        # clang++ too compiles against g++'s standard library.
        packages.add("g++" if is_cpp else "gcc")
        if not (family := compiler.family or family_named(compiler.compiler)):
            continue
        named = version_named(compiler.compiler)
        version = compiler.version or named or IMAGE_VERSIONS[family]
        stem = "g++" if is_cpp and family == "gcc" else family
        packages.add(f"{stem}-{named}" if named else stem)
        further.add(f"{stem}-{version}")
        if family == "clang":
            # Debian and newer Ubuntus package clang's sanitizers apart.
            further.update(["libclang-rt-dev", f"libclang-rt-{version}-dev"])
        if version not in _ON_GRADESCOPE[family]:
            beyond.add(f"{family} {version}")
    programs = tuple(dict.fromkeys(map(_program, compilers)))
    return SystemNeeds(programs, *(tuple(sorted(names)) for names in (packages, further, beyond)))


def _program(compiler: CompilerSpec) -> str:
    name = PurePosixPath(compiler.compiler).name
    return f"{name} {compiler.version}" if compiler.version and not version_named(name) else name
