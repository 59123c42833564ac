"""Running make or CMake once, with stand-ins for the compilers, to learn what it would build."""

import io
import posixpath
import re
import tarfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.assignment.suite_spec import ProjectSpec
from grader.basics.text import clip, printable
from grader.errors import SandboxError
from grader.languages.c.project.build_files import is_build_file
from grader.languages.c.project.plan import BuildPlan, Call, Executable, PlanReader
from grader.sandbox.protocol import Command, Limits, Run

MAX_OUTPUT_CHARACTERS = 3000
_HERE = Path(__file__).parent
_LIMITS = Limits(cpu_seconds=120, idle_seconds=20, memory_mb=1024, file_bytes=200 << 20)
_TOOLS = ("cc", "c++", "gcc", "g++", "clang", "clang++", "c99", "ar", "ranlib", "strip", "valgrind")
_COMPILER = rb"(?:gcc|g\+\+|clang\+\+|clang|cc|c\+\+)(?:-\d+(?:\.\d+)?)?(?![\w/+-])"
_CMAKE_OWN = re.compile(r"build/(.*/)?(Makefile|CMakeCache\.txt|[^/]*\.(cmake|tcl|json))")
_MARK = re.compile(rb"#!/bin/sh\n# grader-product (\d+) (.*)\n")
_NOT_INSTALLED = 127
# What FetchContent would download is the installed library instead, as there is no network.
_FETCHED = {
    "googletest": "find_package(GTest REQUIRED GLOBAL)\n"
    + "".join(
        f"if(TARGET GTest::{name})\nadd_library({name} ALIAS GTest::{name})\nendif()\n"
        for name in ("gtest", "gtest_main", "gmock", "gmock_main")
    ),
    "catch2": "find_package(Catch2 REQUIRED GLOBAL)\n",
    "doctest": "find_package(doctest REQUIRED GLOBAL)\n"
    "add_library(doctest ALIAS doctest::doctest)\n",
}


def record_build(
    run: Run, project: ProjectSpec, name: str, files: Mapping[str, bytes]
) -> BuildPlan:
    """`name` is that of the folder, after which some builds name their products.

    A build that fails has a plan without programs, whose `output` says why.
    """
    ran = run(_command(project, name, files))
    said = printable(ran.stderr + ran.stdout)
    if ran.exit_status == _NOT_INSTALLED:
        raise SandboxError(f"The course's build needs a tool that is not installed: {said.strip()}")
    root = ran.files.get("root", b"").decode(errors="replace").strip()
    said = clip(said.replace(f"{root}/", "") if root else said, MAX_OUTPUT_CHARACTERS)
    if not ran.succeeded or "tree.tar" not in ran.files:
        return BuildPlan({}, {}, frozenset(), {}, said or f"It ended: {ran.ending.value}.")
    left = dict(_files_in(ran.files["tree.tar"]))
    marks = {
        path: (mark[1].decode(), mark[2].decode(errors="replace"))
        for path, content in left.items()
        if (mark := _MARK.fullmatch(content))
    }
    reader = PlanReader(root, marks)
    for call in _calls(ran.files["log"]):
        reader.read(call)
    products = reader.products
    generated = {
        path: content if b"\0" in content else content.replace(root.encode(), b".")
        for path, content in left.items()
        if path not in marks
        and content != files.get(path)
        and not is_build_file(path)
        and not _CMAKE_OWN.fullmatch(path)
    }
    programs = {
        path: link
        for path, link in products.items()
        if isinstance(link, Executable)
        and "-shared" not in link.inputs
        and not path.startswith("/")
    }
    return BuildPlan(programs, generated, frozenset(products), reader.compilers, said)


def _command(project: ProjectSpec, name: str, files: Mapping[str, bytes]) -> Command:
    top = f"course/{name}"
    given = {f"{top}/{path}": content for path, content in files.items()}
    tools = set(_TOOLS)
    for path in filter(is_build_file, files):
        # A compiler that is named by its whole path would not meet its stand-in.
        text = re.sub(rb"/(?:usr|opt)[\w/.-]*/bin/(?=%s)" % _COMPILER, b"", files[path])
        given[f"{top}/{path}"] = text.replace(b"\r\n", b"\n").removeprefix(b"\xef\xbb\xbf")
        tools.update(word.decode() for word in re.findall(_COMPILER, text))
    given |= dict.fromkeys((f"tools/{t}" for t in sorted(tools)), _read("stand_in.sh"))
    given |= {f"fetched/{each}/CMakeLists.txt": text.encode() for each, text in _FETCHED.items()}
    given["fetched/settings.cmake"] = "".join(
        f'set(FETCHCONTENT_SOURCE_DIR_{each.upper()} "${{CMAKE_CURRENT_LIST_DIR}}/{each}" '
        'CACHE PATH "")\n'
        for each in _FETCHED
    ).encode()
    given["record.sh"] = _read("record.sh")
    argv = ("sh", "record.sh", project.tool, top, project.directory, " ".join(project.targets))
    return Command((*argv, *project.options), _LIMITS, given, collect=("log", "root", "tree.tar"))


def _read(name: str) -> bytes:
    return (_HERE / name).read_bytes()


def _files_in(archive: bytes) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r:") as tar:
        for member in tar:
            path = posixpath.normpath(member.name)
            content = tar.extractfile(member) if member.isreg() else None
            if content is not None and not path.startswith(("/", "..")):
                yield path, content.read()


def _calls(log: bytes) -> Iterator[Call]:
    fields = log.decode(errors="replace").split("\0")
    while len(fields) > 3 and fields[0].isdigit():
        count = max(int(fields[0]), 3)
        process, program, folder, *arguments = fields[1 : count + 1]
        yield Call(process, program, folder, tuple(arguments))
        del fields[: count + 1]
