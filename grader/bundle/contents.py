"""What both kinds of bundle hold: the harness, an assignment and a script that installs tools."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from grader.assignment.spec import AssignmentSpec
from grader.basics import resources
from grader.bundle.manifest import ASSIGNMENT, HARNESS, with_manifest
from grader.errors import UsageError
from grader.languages.registry import language_for
from grader.render.jinja import template

INSTALL_TOOLS = "install-tools.sh"
_PACKAGE_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]+")
# They build the sandbox's supervisor, whatever the assignment's language.
_ALWAYS_NEEDED = ("gcc", "libc6-dev")
# What neither a check nor an autograder runs, by folder of the package and of the templates.
_STAFF_PACKAGES = ("audit", "author_tools", "batch", "course", "gradebook", "marking", "similarity")
_STAFF_TEMPLATES = (*_STAFF_PACKAGES, "dashboard", "gradescope", "kit", "scaffold", "workflows")
_STAFF_IMPORT = re.compile(rf"from grader\.({'|'.join(_STAFF_PACKAGES)}|bundle)\b".encode())
_BUNDLE_MODULES_RUN = ("autograder", "environment", "launcher", "manifest", "model_solution")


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
        further=language_for(spec).system_needs(spec).further_packages,
    )
    # The script stays out of the manifest, as staff may adapt it to their machines.
    return with_manifest(files, audience, spec.name) | {INSTALL_TOOLS: script}


def harness_files() -> dict[str, bytes]:
    """This package as a wheel lays it out, without the built-in assignments and staff's tools."""
    code = {
        name: content
        for name, content in _files_under(resources.PACKAGE).items()
        if _is_run_by_a_bundle(PurePosixPath(name), content)
    }
    templates = {
        name: content
        for name, content in _files_under(resources.TEMPLATES).items()
        if name.partition("/")[0] not in _STAFF_TEMPLATES
    }
    data = inside("templates", templates) | {
        path.name: path.read_bytes() for path in (resources.DOCKERFILE, resources.LOCK_FILE)
    }
    return inside("grader", code | inside("data", data))


def _is_run_by_a_bundle(path: PurePosixPath, content: bytes) -> bool:
    folder = path.parts[0]
    # Every folder stays, since the digest of the code expects those that it leaves out.
    if path.parts[1:] == ("__init__.py",):
        return True
    if folder == "bundle":
        return path.stem in _BUNDLE_MODULES_RUN
    if folder == "cli":
        return not _STAFF_IMPORT.search(content)
    return folder not in ("data", *_STAFF_PACKAGES)


def system_packages(spec: AssignmentSpec, extra: Sequence[str] = ()) -> list[str]:
    """The assignment's toolchain, as Debian and Ubuntu name it."""
    for name in extra:
        if not _PACKAGE_NAME.fullmatch(name):
            raise UsageError(
                f"--package {name!r} is not the name of a Debian or Ubuntu package, such as "
                "libgmp-dev. Give the option once for each package."
            )
    needed = language_for(spec).system_needs(spec).packages
    return sorted({*_ALWAYS_NEEDED, *needed, *spec.build.packages, *extra})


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
