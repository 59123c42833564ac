"""What both kinds of bundle hold: the harness, an assignment and a script that installs tools."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from grader.assignment.spec import AssignmentSpec
from grader.basics import resources
from grader.bundle.manifest import ASSIGNMENT, HARNESS, with_manifest
from grader.errors import UsageError
from grader.render.jinja import template

INSTALL_TOOLS = "install-tools.sh"
_PACKAGE_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]+")
_COMPILER = re.compile(r"(clang\+\+|clang|gcc|g\+\+|cc|c\+\+)(-\d+)?")
# clang++ compiles against g++'s standard library.
_PACKAGES_OF_COMPILER = {
    "clang": ("clang{version}",),
    "clang++": ("clang{version}", "g++"),
    "gcc": ("gcc{version}",),
    "g++": ("g++{version}",),
    "cc": ("gcc",),
    "c++": ("g++",),
}
_ALWAYS_NEEDED = ("binutils", "gcc", "libc6-dev", "valgrind")


def bundle_contents(
    spec: AssignmentSpec,
    assignment_files: Mapping[str, bytes],
    audience: str,
    extra_packages: Sequence[str],
) -> dict[str, bytes]:
    files = inside(HARNESS, harness_files()) | inside(ASSIGNMENT, assignment_files)
    script = rendered(
        "workflows/install-tools.sh.j2",
        packages=system_packages(spec, extra_packages),
        clangs=[name for name in compilers(spec) if re.fullmatch(r"clang(\+\+)?(-\d+)?", name)],
    )
    # The script stays out of the manifest, as staff may adapt it to their machines.
    return with_manifest(files, audience, spec.name) | {INSTALL_TOOLS: script}


def harness_files() -> dict[str, bytes]:
    """This package as a wheel lays it out, without the built-in assignments and references."""
    code = {
        name: content
        for name, content in _files_under(resources.PACKAGE).items()
        if not name.startswith("data/")
    }
    data = inside("templates", _files_under(resources.TEMPLATES)) | {
        path.name: path.read_bytes() for path in (resources.DOCKERFILE, resources.LOCK_FILE)
    }
    return inside("grader", code | inside("data", data))


def compilers(spec: AssignmentSpec) -> list[str]:
    languages = (spec.build.c, spec.build.cpp)
    return list(dict.fromkeys(PurePosixPath(one.compiler).name for one in languages if one))


def system_packages(spec: AssignmentSpec, extra: Sequence[str] = ()) -> list[str]:
    """The assignment's toolchain, as Debian and Ubuntu name it."""
    for name in extra:
        if not _PACKAGE_NAME.fullmatch(name):
            raise UsageError(
                f"--package {name!r} is not the name of a Debian or Ubuntu package, such as "
                "libgmp-dev. Give the option once for each package."
            )
    packages = {*_ALWAYS_NEEDED, *extra}
    for compiler in compilers(spec):
        if known := _COMPILER.fullmatch(compiler):
            patterns = _PACKAGES_OF_COMPILER[known[1]]
            packages.update(pattern.format(version=known[2] or "") for pattern in patterns)
    return sorted(packages)


def inside(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def rendered(name: str, **values: object) -> bytes:
    return (template(name).render(**values).rstrip("\n") + "\n").encode()


def verbatim(name: str) -> bytes:
    # A checkout made on Windows may have CRLF, which breaks a script's first line.
    return (resources.TEMPLATES / name).read_bytes().replace(b"\r\n", b"\n")


def _files_under(folder: Path) -> dict[str, bytes]:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }
