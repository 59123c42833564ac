"""Finding inputs and their answers in a folder, as courses lay them out, and making them cases."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import ValidationError

from grader.assignment.run_spec import AnswerFilesSpec
from grader.assignment.yaml_text import Document, Location, read_document
from grader.basics.text import count_of, decode_saved_text
from grader.errors import AssignmentError

MAX_FILES_SEARCHED = 20_000
MAX_PAIRS = 2000
LAYOUTS = (
    "NAME.in with NAME.out or NAME.ans, input1.txt with output1.txt, folders input/ and output/, "
    "and a folder for each test with files called input and output"
)
_WORDS_OF_ROLE = {
    "stdin": "in input inputs stdin",
    "stdout": "out output outputs stdout ans answer answers exp expect expected ok",
    "stderr": "err stderr",
    "args": "args arg arguments",
    "command": "cmd run",
    "status": "status rc exit exitcode",
    "settings": "settings",
}
_ROLES = {word: role for role, words in _WORDS_OF_ROLE.items() for word in words.split()}
# Of several answers to one input, the others are likely what some program once printed.
_CHOSEN_ANSWER = re.compile(r"ans|exp|ok", re.IGNORECASE)
_PLAIN_SUFFIXES = (".txt", ".dat", ".bin", ".sh", ".yml", ".yaml")
_BUILD_FILES = ("Makefile", "configure", "config.h", "MANIFEST", "requirements")
_SHELL_SYNTAX = re.compile(r"[|;&<>`$*]")


@dataclass
class AnswerPair:
    """One run's files, by their paths inside the folder."""

    name: str
    by_role: dict[str, str] = field(default_factory=dict)
    data_files: dict[str, str] = field(default_factory=dict)
    args: list[str] = field(default_factory=list)


def find_pairs(folder: Path) -> list[AnswerPair]:
    """In natural order. An input without its answer is an error, as a test would be lost."""
    paths = _files_in(folder)
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        if named := _name_and_role(path):
            found[named[0]][named[1]].append(path)
    pairs = [
        AnswerPair(name, {role: _the_one(folder, role, files) for role, files in roles.items()})
        for name, roles in sorted(found.items(), key=lambda item: _natural(item[0]))
        if "stdin" in roles or ("stdout" in roles and not _is_built_program(roles))
    ]
    answered = [pair for pair in pairs if "stdout" in pair.by_role]
    if answered and (lone := [p.by_role["stdin"] for p in pairs if "stdout" not in p.by_role]):
        raise AssignmentError(
            f"{count_of(len(lone), 'input has', 'inputs have')} no answer file, such as "
            f"{folder / lone[0]}. Add the answer, or move the input out of the folder."
        )
    if len(answered) > MAX_PAIRS:
        raise AssignmentError(f"{folder} holds more than {MAX_PAIRS:,} answer files; trim it")
    taken = {path for roles in found.values() for files in roles.values() for path in files}
    others = [path for path in paths if path not in taken]
    for pair in answered:
        inside = f"{pair.name}/"
        pair.data_files = {p.removeprefix(inside): p for p in others if p.startswith(inside)}
        pair.args = _arguments(folder, pair.by_role)
        # An argument may name a file that lies beside the test.
        here = posixpath.dirname(pair.by_role["stdout"])
        for argument in map(posixpath.normpath, pair.args):
            beside = posixpath.join(here, argument)
            if beside in others or beside == pair.by_role.get("stdin"):
                pair.data_files[argument] = beside
    return answered


def find_inputs(folder: Path) -> list[str]:
    """The paths of the inputs in natural order, whether or not they have answers."""
    roles = {path: _name_and_role(path) for path in _files_in(folder)}
    return sorted((path for path, of in roles.items() if of and of[1] == "stdin"), key=_natural)


def expand_answer_files(
    document: Document, folder: Path, part: dict[str, Any], at: Location
) -> None:
    """Appends the cases of a part's `answer_files` to its own."""
    entries, cases = part.get("answer_files"), part.get("cases", [])
    if isinstance(entries, str | dict):
        entries = part["answer_files"] = [entries]
    try:
        specs = [AnswerFilesSpec.model_validate(entry) for entry in entries or ()]
        spare = float(part["points"]) - sum(float(case["points"]) for case in cases)
    except (ValidationError, KeyError, TypeError, ValueError):
        # Validation of the whole reports these, each at its line.
        return
    if not specs:
        return
    del part["answer_files"]
    part["cases"] = cases
    made = []
    for number, spec in enumerate(specs):
        place = (*at, "answer_files", number)
        try:
            made.append((spec, place, list(_cases(folder, spec))))
        except AssignmentError as error:
            document.complain(place, str(error))
            document.raise_errors()
    spare = max(spare - sum(spec.points or 0 for spec in specs), 0)
    sharing = sum(w for spec, _, found in made if spec.points is None for _, w in found)
    for spec, place, found in made:
        own = sum(weight for _, weight in found)
        points, weights = (spare, sharing) if spec.points is None else (spec.points, own)
        for case, weight in found:
            document.places[(*at, "cases", len(cases))] = document.place(place)
            cases.append(case | {"points": points * weight / weights if weights else 0})


def weight_of(folder: Path, pair: AnswerPair) -> float | None:
    """The weight that a Gradescope settings file gives a test."""
    typed = _settings(folder, pair).get("weight")
    try:
        return None if typed is None else float(typed)
    except (TypeError, ValueError):
        path = folder / pair.by_role["settings"]
        raise AssignmentError(f'{path}: "weight" must be a number') from None


def _cases(root: Path, spec: AnswerFilesSpec) -> Iterator[tuple[dict[str, Any], float]]:
    """Each case as YAML would give it, with its weight."""
    given = spec.folder.replace("\\", "/")
    folder = root / given
    if not folder.is_dir():
        raise AssignmentError(f'there is no folder "{spec.folder}"')
    if not (pairs := find_pairs(folder)):
        raise AssignmentError(f'"{spec.folder}" holds no answer files. Looked for {LAYOUTS}')
    of_runs = {"folder", "points", "together", "data_files", "exit_status", "binary"}
    shared = spec.model_dump(mode="json", exclude_unset=True, exclude=of_runs)
    label = PurePosixPath(given).name
    if spec.together:
        runs = [_run(folder, given, spec, pair) for pair in pairs]
        yield {"name": label or "answer files", **shared, "runs": runs}, 1
        return
    for pair in pairs:
        case = {"name": posixpath.join(label, pair.name).strip("/") or "answer", **shared}
        if visibility := _settings(folder, pair).get("visibility"):
            case.setdefault("visibility", visibility)
        weight = weight_of(folder, pair)
        yield case | {"runs": [_run(folder, given, spec, pair)]}, 1 if weight is None else weight


def _run(folder: Path, given: str, spec: AnswerFilesSpec, pair: AnswerPair) -> dict[str, Any]:
    def named(path: str) -> str:
        return posixpath.normpath(posixpath.join(given, path))

    files = pair.by_role
    run: dict[str, Any] = {
        f"{role}_file": named(files[role])
        for role in ("stdin", "stdout", "stderr")
        if role in files
    }
    data = {name: named(path) for name, path in pair.data_files.items()}
    run["args"] = pair.args
    run["data_files"] = spec.data_files | data
    status = _text(folder / files["status"]).strip() if "status" in files else spec.exit_status
    run |= {"exit_status": status, "binary": spec.binary or None}
    return {key: value for key, value in run.items() if value not in (None, [], {})}


def _arguments(folder: Path, files: Mapping[str, str]) -> list[str]:
    if not (name := files.get("args") or files.get("command")):
        return []
    path = folder / name
    lines = [line for line in _text(path).splitlines() if line.strip()]
    if "args" not in files:
        lines = [line for line in lines if not line.lstrip().startswith("#")]
        unquoted = re.sub(r"""'[^']*'|"[^"$`]*\"""", "", "".join(lines))
        if len(lines) != 1 or _SHELL_SYNTAX.search(unquoted):
            raise AssignmentError(
                f"{path} does more than start a program with arguments, and no shell runs here. "
                "Put the arguments in a file called args beside it, or write the case in YAML."
            )
    try:
        words = shlex.split("\n".join(lines))
    except ValueError as error:
        raise AssignmentError(f"{path}: the arguments cannot be read: {error}") from None
    if "args" in files:
        return words
    return words[2:] if re.fullmatch(r"python[\d.]*", words[0]) else words[1:]


def _settings(folder: Path, pair: AnswerPair) -> Mapping[str, Any]:
    name = pair.by_role.get("settings")
    data = read_document(folder / name).data if name else None
    return data if isinstance(data, dict) else {}


def _text(path: Path) -> str:
    try:
        return decode_saved_text(path.read_bytes())[0]
    except OSError as error:
        raise AssignmentError(f"{path} cannot be read: {error.strerror}") from None


def _files_in(folder: Path) -> list[str]:
    paths: list[str] = []
    for number, path in enumerate(folder.rglob("*")):
        if number == MAX_FILES_SEARCHED:
            raise AssignmentError(
                f"{folder} holds more than {MAX_FILES_SEARCHED:,} files; name the tests' own folder"
            )
        relative = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "__")) for part in relative.parts):
            paths.append(relative.as_posix())
    return sorted(paths)


def _name_and_role(path: str) -> tuple[str, str] | None:
    """What the file is to which test. The name is the path without the words that say its role."""
    *folders, base = path.split("/")
    stem, suffix = posixpath.splitext(base)
    kept = [folder for folder in folders if _ROLES.get(folder.lower()) not in ("stdin", "stdout")]
    role = _ROLES.get(suffix[1:].lower())
    if role is None and suffix.lower() not in ("", *_PLAIN_SUFFIXES) and not suffix[1:].isdigit():
        return None
    if role is None:
        pieces = re.split(r"([A-Za-z]+)", base if suffix[1:].isdigit() else stem)
        roles = [_ROLES.get(piece.lower()) for piece in pieces]
        if len(kept) < len(folders):
            # In output/, a file such as exit_early.txt is still an answer.
            by_folder = next(_ROLES[f.lower()] for f in reversed(folders) if f not in kept)
            role = by_folder
        else:
            streams = [each for each in roles if each in ("stdin", "stdout")]
            role = next(filter(None, reversed(streams or roles)), None)
        stem = "".join(piece for piece, each in zip(pieces, roles, strict=True) if each != role)
    if role is None or (suffix.lower() == ".sh" and role != "command") or stem in _BUILD_FILES:
        return None
    stem = re.sub(r"([._ -])[._ -]+", r"\1", stem).strip("._ -")
    return "/".join(filter(None, [*kept, stem])), role


def _is_built_program(roles: Mapping[str, list[str]]) -> bool:
    return [posixpath.basename(path) for files in roles.values() for path in files] == ["a.out"]


def _the_one(folder: Path, role: str, files: list[str]) -> str:
    marked = [path for path in files if _CHOSEN_ANSWER.search(posixpath.basename(path))]
    if len(files) > 1 and (role != "stdout" or len(marked) != 1):
        raise AssignmentError(
            f"{folder / files[0]} and {files[1]} are the same file of one test. Remove one."
        )
    return files[0] if len(files) == 1 else marked[0]


def _natural(name: str) -> list[tuple[int, str]]:
    return [(len(piece) if piece.isdigit() else 0, piece) for piece in re.split(r"(\d+)", name)]
