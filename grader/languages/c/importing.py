"""The ways to read a course's folder of C or C++, for `grader new --from` to try."""

import posixpath
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from grader.assignment.suffixes import UNIT_SUFFIXES, is_cpp, is_header
from grader.errors import UsageError
from grader.languages.c.project.build_files import is_build_file
from grader.languages.c.project.exploring import FoundBuild, builds_of
from grader.languages.c.project.plan import Executable, Unit
from grader.languages.c.project.source_tree import SourceTree
from grader.languages.c.select.outline import defines_main
from grader.languages.c.suites.detection import code_of, framework_of, frameworks_in, switches_in
from grader.languages.c.suites.frameworks import BARE_IGNORE, FRAMEWORKS, NO_FRAMEWORK
from grader.languages.suites import CourseFolder, Proposal
from grader.records.submission import listed
from grader.sandbox.protocol import Run, Sandbox

LOOKED_FOR = (
    f"C or C++ tests for {', '.join(each.title for each in FRAMEWORKS.values())}, or with a main "
    "of their own, which a Makefile or CMakeLists.txt builds with your solution"
)
_CPP_LIMITS = {"build_cpu_seconds": 90, "build_memory_mb": 2048}
_OWN_MAIN = re.compile(r"define\s+(?:CATCH_CONFIG_MAIN|DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN)")


def proposals(course: CourseFolder, sandbox: Sandbox) -> Iterator[Proposal]:
    """Raises UsageError if there are tests that no build file builds."""
    with sandbox.session() as session:
        yield from _proposals(course, session.run)


def program_proposal(course: CourseFolder, sandbox: Sandbox) -> Proposal | None:
    """For answer files: the course's build of the program that the solution is part of."""

    def marks_of(link: Executable, tree: SourceTree) -> frozenset[str]:
        holds_tests = any(name in FRAMEWORKS for name in frameworks_in(link, tree).values())
        is_wanted = not all(map(tree.is_shared, link.units)) and not holds_tests
        return frozenset(["program"] if is_wanted else [])

    with sandbox.session() as session:
        found = next((b for b in builds_of(course, session.run, marks_of) if b.programs), None)
        if found is None:
            return None
        build = found.keys
    build["project"]["program"] = next(iter(found.programs))
    return Proposal({"build": build}, found.without_products(course.files))


def _proposals(course: CourseFolder, run: Run) -> Iterator[Proposal]:
    tree = SourceTree(course.files, course.solution)
    units = [Unit(path, "c", ()) for path in course.files if path.endswith(UNIT_SUFFIXES)]
    tests = {unit.source: name for unit in units if (name := framework_of(unit, tree))}
    remarks: tuple[str, ...] = ()
    if tests and not any(map(is_build_file, tree.files)):
        course = replace(course, files={**course.files, "Makefile": _makefile(tree, tests)})
        remarks = ("The folder has no build file, so a Makefile was written for it.",)
    failures = []
    for found in builds_of(course, run, lambda *program: frozenset(frameworks_in(*program))):
        if found.programs:
            yield from _readings(course, found, remarks)
            return
        made = listed(found.plan.programs) or "no program"
        failures.append(f"{found.project.tool} makes {made}.\n{found.plan.output}".strip())
    if any(name in FRAMEWORKS for name in tests.values()):
        raise UsageError(
            f"There are tests in {listed(tests)}, but no target builds them together with "
            f"{listed(course.solution)}, so nothing was written.\n" + "\n".join(failures)
        )


def _readings(
    course: CourseFolder, found: FoundBuild, remarks: Sequence[str]
) -> Iterator[Proposal]:
    """First with every test switched on, and then with less."""
    used = {path: frameworks_in(link, found.tree) for path, link in found.programs.items()}
    counts = Counter(name for each in used.values() for name in each.values())
    name = max(counts, key=lambda each: (each in FRAMEWORKS, counts[each]))
    programs = [path for path in used if name in used[path].values()]
    if others := [path for path in used if path not in programs]:
        remarks = (*remarks, f"Left out, as a suite has one framework: {listed(others)}.")
    framework = FRAMEWORKS.get(name, NO_FRAMEWORK)
    tests = [source for path in programs for source in used[path]]
    files = found.without_products(course.files)
    flags = {f for p in programs for unit in found.programs[p].units for f in unit.flags}
    switches = [
        switch
        for switch in switches_in(found.tree.files, tests, framework)
        if not any(re.fullmatch(rf"(-D)?{switch}(=.*)?", flag) for flag in flags)
    ]
    ignores = name == "unity" and any(BARE_IGNORE.search(found.tree.files[t]) for t in tests)

    def proposal(macros: Sequence[str], said: Sequence[str], **suite: Any) -> Proposal:
        build = found.keys
        if framework.package and not any(map(framework.is_header, course.files)):
            build["packages"].append(framework.package)
        for language in ("c", "cpp"):
            if macros and language in build:
                build[language]["flags"] = [f"-D{macro}" for macro in macros]
        keys = {"build": build, "suite": {"framework": name, "files": programs, **suite}}
        if macros:
            said = (f"Some tests stand behind {listed(macros)}, which is now defined.", *said)
        if suite.get("run_ignored"):
            said = ("Tests that TEST_IGNORE() switches off are run.", *said)
        return Proposal(
            keys | ({"limits": _CPP_LIMITS} if "cpp" in build else {}), files, (*remarks, *said)
        )

    on: dict[str, Any] = {"run_ignored": True} if ignores else {}
    yield proposal(switches, (), **on)
    for folder in dict.fromkeys((found.project.directory, posixpath.dirname(programs[0]) or ".")):
        if folder != ".":
            yield proposal(switches, (f"The tests start in {folder}.",), directory=folder, **on)
    if name in ("unity", "cmocka", "googletest", "catch2", "doctest"):
        said = "Some tests rely on earlier ones, so each runs after those before it."
        yield proposal(switches, (said,), in_order=True, **on)
    for fewer in ([each for each in switches if each != dropped] for dropped in switches):
        yield proposal(fewer, (), **on)
    if ignores or len(switches) > 1:
        yield proposal((), ())


def _makefile(tree: SourceTree, tests: dict[str, str]) -> bytes:
    """A program for each test file with a main, or one for all, with each unit that has none."""
    units = [path for path in tree.files if path.endswith(UNIT_SUFFIXES)]
    codes = {path: code_of(tree.files[path]) for path in units}
    mains = [path for path in units if defines_main(codes[path]) or _OWN_MAIN.search(codes[path])]
    own = [path for path in tests if path in mains]
    framework = FRAMEWORKS.get(next(iter(tests.values())), NO_FRAMEWORK)
    shared = [path for path in units if path not in mains]
    runners = [
        p
        for p in mains
        if framework.title.lower() in codes[p].lower().replace("gtest", "googletest")
    ]
    groups = [[path] for path in own] or [runners[:1] if framework.title else []]
    compiler = "g++" if any(map(is_cpp, units)) else "gcc"
    folders = sorted({posixpath.dirname(path) or "." for path in filter(is_header, tree.files)})
    supplied = [path for path in tree.files if path.endswith(".a")]
    names = [posixpath.splitext(group[0])[0] + ".out" if own else "tests.out" for group in groups]
    lines = [f"FLAGS = -Wall {' '.join(f'-I{shlex.quote(each)}' for each in folders)}", ""]
    lines += [f"all: {' '.join(names)}"]
    for name, group in zip(names, groups, strict=True):
        sources = shlex.join([*group, *shared, *supplied])
        lines += [
            "",
            f"{name}:",
            f"\t{compiler} $(FLAGS) {sources} -o $@ {framework.libraries} -lm",
        ]
    return "\n".join([*lines, "", f".PHONY: all {' '.join(names)}", ""]).encode()
