"""Finding out which of a course's build files and targets make the programs that are wanted."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from grader.assignment.suffixes import UNIT_SUFFIXES
from grader.assignment.suite_spec import ProjectSpec
from grader.languages.c.build.identity import identify
from grader.languages.c.project.build_files import CMAKE_LISTS, MAKEFILES
from grader.languages.c.project.plan import BuildPlan, Executable
from grader.languages.c.project.recording import record_build
from grader.languages.c.project.source_tree import SourceTree
from grader.languages.suites import CourseFolder
from grader.sandbox.protocol import Run

MAX_TARGETS_TRIED = 12
_RULE = re.compile(r"^([\w./-]+(?:[ \t]+[\w./-]+)*)[ \t]*:(?![:=]?=)", re.MULTILINE)
_BUILDS_TESTS = re.compile(r"test|check|unit|spec|^all$", re.IGNORECASE)
_DOES_MORE = re.compile(r"clean|san|valgrind|mem|leak|cov|style|format|tidy|lint|\.[ocdh]", re.I)
_CMAKE_SWITCH = re.compile(r"\boption\s*\(\s*(\w*TEST\w*)", re.IGNORECASE)
_USUAL_NAMES = {"cc": "gcc", "c99": "gcc", "c++": "g++"}
_STAND_INS = {"c": ("gcc", "clang"), "cpp": ("g++", "clang++")}


@dataclass(frozen=True)
class FoundBuild:
    project: ProjectSpec
    plan: BuildPlan
    # The wanted ones, by path. There may be none.
    programs: Mapping[str, Executable]
    tree: SourceTree
    run: Run

    @property
    def keys(self) -> dict[str, Any]:
        """The `build` of an assignment."""
        links = self.programs.values()
        languages = {link.language for link in links}
        languages |= {unit.language for link in links for unit in link.units}
        keys: dict[str, Any] = {"project": self.project.model_dump(exclude_defaults=True)}
        for language in sorted(languages):
            usual = _STAND_INS[language]
            named = self.plan.compilers.get(language, usual[0])
            compiler = _USUAL_NAMES.get(named, named)
            others = sorted(set(usual) - {compiler}, key=lambda each: each not in compiler)
            keys[language] = {"compiler": compiler, "substitutes": others}
            if identity := identify(self.run, compiler):
                keys[language] |= {"family": identity.family, "version": identity.major}
        return keys | {"packages": [self.project.tool]}

    def without_products(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """What an earlier build left behind may hold the solution."""
        stems = {posixpath.splitext(path)[0] for path in self.plan.products}
        kept = {
            path: content
            for path, content in files.items()
            if path not in self.plan.products and path.removesuffix(".d") not in stems
        }
        emptied = {*map(posixpath.dirname, files)} - {"", *map(posixpath.dirname, kept)}
        return kept | {f"{folder}/.keep": b"" for folder in emptied}


def builds_of(
    course: CourseFolder, run: Run, marks_of: Callable[[Executable, SourceTree], frozenset[str]]
) -> Iterator[FoundBuild]:
    """One for each build file, the likeliest first.

    `marks_of` gives the sources that make a program wanted. One that adds none is left out.
    """
    files = {**course.files, **dict.fromkeys(course.solution, b"")}
    files |= {p: text for p, text in course.solution.items() if not p.endswith(UNIT_SUFFIXES)}

    def found_by(project: ProjectSpec) -> tuple[FoundBuild, set[str]]:
        plan = record_build(run, project, course.name, files)
        tree = SourceTree({**course.files, **plan.generated}, course.solution)
        programs, covered = {}, set[str]()
        for path, link in plan.programs.items():
            if not (marks := marks_of(link, tree)) <= covered:
                programs[path] = link
                covered |= marks
        return FoundBuild(project, plan, programs, tree, run), covered

    for project, text in _build_files({**course.files, **course.solution}):
        best, covered = found_by(project)
        for wider in _variations(project, text):
            if covered and wider.options:
                break
            found, marks = found_by(wider)
            if covered and marks - covered and not marks >= covered:
                goals = (*(best.project.targets or _targets(text)[:1]), *wider.targets)
                found, marks = found_by(project.model_copy(update={"targets": goals}))
            if marks > covered:
                best, covered = found, marks
        yield best


def _build_files(files: Mapping[str, bytes]) -> Iterator[tuple[ProjectSpec, str]]:
    folders = sorted({posixpath.dirname(path) for path in files if path.count("/") <= 1})
    for folder in sorted(folders, key=lambda each: (bool(each), "test" not in each.lower())):
        for tool, names in (("make", MAKEFILES), ("cmake", (CMAKE_LISTS,))):
            paths = (posixpath.join(folder, name) for name in names)
            if path := next(filter(files.__contains__, paths), None):
                project = ProjectSpec.model_validate({"tool": tool, "directory": folder or "."})
                yield project, files[path].decode(errors="replace")


def _targets(makefile: str) -> list[str]:
    names = (name for heads in _RULE.findall(makefile) for name in heads.split())
    return [name for name in dict.fromkeys(names) if not name.startswith((".", "-"))]


def _variations(project: ProjectSpec, text: str) -> list[ProjectSpec]:
    if project.tool == "cmake":
        switches = tuple(f"-D{name}=ON" for name in _CMAKE_SWITCH.findall(text))
        return [project.model_copy(update={"options": switches})] if switches else []
    names = [n for n in _targets(text) if _BUILDS_TESTS.search(n) and not _DOES_MORE.search(n)]
    return [project.model_copy(update={"targets": (name,)}) for name in names[:MAX_TARGETS_TRIED]]
