"""The ways to read a course's folder of Python, for `grader new --from` to try."""

import ast
import posixpath
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from grader.assignment.python_spec import REQUIREMENT
from grader.languages.file_names import is_test
from grader.languages.python.environment import project_of
from grader.languages.python.outline import imported_modules, module_name, top_level_names
from grader.languages.python.syntax import tree_of
from grader.languages.suites import CourseFolder, Proposal
from grader.records.submission import listed
from grader.sandbox.protocol import Sandbox

LOOKED_FOR = "Python tests for pytest or unittest, with or without gradescope-utils, and doctests"
_PYTEST_STYLE = re.compile(r"^(?:async )?def test|^class Test\w*(\(\))?:", re.MULTILINE)
_TEST_CASE = re.compile(r"^class \w+\(.*Test.*\):", re.MULTILINE)
_EXAMPLE = re.compile(r"^\s*>>> ", re.MULTILINE)
_ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")
# Where pip's name differs from the one that is imported.
_PROJECTS = {
    "sklearn": "scikit-learn",
    "PIL": "pillow",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
    "dateutil": "python-dateutil",
}
# A name that is merely imported may be a module that students write, so only these are installed.
_WELL_KNOWN = {
    *_PROJECTS,
    *("gradescope_utils", "numpy", "scipy", "pandas", "matplotlib", "sympy", "networkx"),
    *("hypothesis", "parameterized", "mock", "timeout_decorator"),
}


def proposals(course: CourseFolder, sandbox: Sandbox) -> Iterator[Proposal]:
    spare = _spare_files(course)
    course = replace(course, files={n: data for n, data in course.files.items() if n not in spare})
    texts = _texts(course.files)
    modules = {name: text for name, text in texts.items() if name.endswith(".py")}
    for_pytest = [n for n, text in modules.items() if is_test(n) and _PYTEST_STYLE.search(text)]
    tests = [n for n, text in modules.items() if n in for_pytest or _TEST_CASE.search(text)]
    imported = _imported({**texts, **_texts(course.solution)})
    has_conftest = any(posixpath.basename(name) == "conftest.py" for name in modules)
    needs_pytest = for_pytest or has_conftest or "pytest" in imported
    build, remarks = _build(course)
    remarks += (f"Left out, as they could give answers away: {listed(spare)}.",) * bool(spare)

    def proposal(framework: str, files: list[str], *said: str, **more: Any) -> Proposal:
        suite = {"framework": framework, "files": files, **more, "sanitizers": False}
        return Proposal({"build": build, "suite": suite}, course.files, (*remarks, *said))

    if tests:
        framework = "pytest" if needs_pytest else "unittest"
        yield proposal(framework, tests)
        if folder := posixpath.dirname(tests[0]):
            yield proposal(framework, tests, f"The tests start in {folder}.", directory=folder)
        said = "Some tests rely on earlier ones, so each runs after those before it."
        yield proposal(framework, tests, said, in_order=True)
        return
    documents = [
        name
        for name, text in texts.items()
        if _EXAMPLE.search(text) and (is_test(name) or name.endswith((".txt", ".rst", ".doctest")))
    ]
    copied = dict(_doctests_of(_texts(course.solution)))
    if documents or copied:
        said = "The solution's doctests were copied, so that a student's own do not count."
        found = proposal("doctest", [*documents, *copied], *[said] * bool(copied))
        yield replace(found, files={**course.files, **copied})


def program_proposal(course: CourseFolder, sandbox: Sandbox) -> Proposal | None:
    return None


def place_of(name: str, content: bytes, files: Mapping[str, bytes]) -> str | None:
    """The module from which the tests import what the solution defines."""
    defined = top_level_names(content.decode(errors="replace"))
    texts = {path: text for path, text in _texts(files).items() if path.endswith(".py")}
    wanted = {m for path, text in texts.items() if is_test(path) for m in imported_modules(text)}
    if namesakes := [path for path in files if posixpath.basename(path) == name]:
        # Several are sample submissions, and the real one goes to the top.
        return name if len(namesakes) > 1 and module_name(name) in wanted else None
    holders = {m.rpartition(".")[0] for m in wanted if m.rpartition(".")[2] in defined}
    holders |= {module_name(p) for p, text in texts.items() if defined & top_level_names(text)}
    places = [m.replace(".", "/") + ".py" for m in holders & wanted if _is_unknown(m)]
    return places[0] if len(places) == 1 else None


def packages_for(sources: Mapping[str, str]) -> list[str]:
    """The well-known packages that these files import, as pip names them."""
    own = {part.removesuffix(".py") for name in sources for part in name.split("/")}
    return sorted(_PROJECTS.get(m, project_of(m)) for m in (_imported(sources) & _WELL_KNOWN) - own)


def _spare_files(course: CourseFolder) -> list[str]:
    """Other versions of the students' files, and archives, unless some Python names them."""
    handed_in = set(map(posixpath.basename, course.solution)) - {"__init__.py"}
    code = "".join(text for name, text in _texts(course.files).items() if name.endswith(".py"))
    return [
        path
        for path in course.files
        if (posixpath.basename(path) in handed_in and module_name(path) not in code)
        or (path.endswith(_ARCHIVES) and posixpath.basename(path) not in code)
    ]


def _build(course: CourseFolder) -> tuple[dict[str, Any], tuple[str, ...]]:
    texts = _texts({**course.files, **course.solution})
    lines = (
        line.partition("#")[0].strip()
        for name, text in texts.items()
        if posixpath.basename(name) == "requirements.txt"
        for line in text.splitlines()
    )
    named = {project_of(line): line for line in lines if REQUIREMENT.fullmatch(line)}
    packages = sorted(({name: name for name in packages_for(texts)} | named).values())
    said = (f"These packages are installed once: {listed(packages)}.",) * bool(packages)
    return {"python": {"packages": packages} if packages else {}}, said


def _doctests_of(sources: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
    for file, text in sources.items():
        for node in ast.walk(tree_of(text) or ast.Pass()):
            if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef):
                words = ast.get_docstring(node) or ""
                if _EXAMPLE.search(words):
                    module, line = module_name(file), getattr(node, "lineno", 1)
                    name = getattr(node, "name", module)
                    name += f"-{line}" * (len(re.findall(rf"def {name}\b", text)) > 1)
                    content = f">>> from {module} import *\n\n{words}\n"
                    yield f"doctests/{name}.txt", content.encode()


def _texts(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: content.decode("utf-8-sig", "replace") for name, content in files.items()}


def _imported(texts: Mapping[str, str]) -> set[str]:
    sources = (text for name, text in texts.items() if name.endswith(".py"))
    return {module.partition(".")[0] for text in sources for module in imported_modules(text)}


def _is_unknown(module: str) -> bool:
    top = module.partition(".")[0]
    return bool(top) and top not in {*sys.stdlib_module_names, *_WELL_KNOWN, "pytest"}
