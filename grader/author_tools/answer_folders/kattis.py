"""Reading a problem in the Kattis package format."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from grader.assignment.answer_files import find_pairs
from grader.assignment.run_spec import OUTPUT_VALIDATOR
from grader.assignment.yaml_text import read_document
from grader.author_tools.answer_folders.plan import HIDDEN, AnswerLayout, read_file
from grader.errors import UsageError
from grader.languages.file_names import is_clutter
from grader.languages.program_builds import is_program_source, packages_for_program

PROBLEM_FILE = "problem.yaml"
_FLAG_KEYS = ("validator_flags", "output_validator_flags", "output_validator_args")
_TOLERANCES = ("float_tolerance", "float_relative_tolerance", "float_absolute_tolerance")
_PASSES = {
    "accepted": True,
    "partially_accepted": False,
    "wrong_answer": False,
    "time_limit_exceeded": False,
    "run_time_error": False,
}


def is_problem(source: Path) -> bool:
    return (source / PROBLEM_FILE).is_file() and (source / "data").is_dir()


def problem_plan(source: Path) -> AnswerLayout:
    problem = _settings(source / PROBLEM_FILE)
    kind = f"{problem.get('type')} {problem.get('validation')}"
    if "interactive" in kind or "multi-pass" in kind:
        raise UsageError(
            f"{source} is a problem in which a judge's program talks with the submission. Only "
            "scripted conversations can be graded: write them as `dialogue` cases."
        )
    plan = AnswerLayout(contest=True, title=_title(problem.get("name")))
    data = source / "data"
    groups = [path for path in sorted(data.glob("secret/*")) if path.is_dir()]
    scores = [_number(_group_settings(group), "accept_score", "max_score") for group in groups]
    scored = bool(groups) and None not in scores and not any(data.glob("secret/*.in"))
    for name in ("sample", "secret"):
        if pairs := find_pairs(data / name):
            plan.copy(data / name, pairs, name)
    if any(name.startswith("sample/") for name in plan.files):
        has_secret = any(name.startswith("secret/") for name in plan.files)
        plan.entries.append({"folder": "sample"} | ({"points": 0} if has_secret else {}))
    if scored:
        plan.points = 0
        for group, score in zip(groups, scores, strict=True):
            settings = _group_settings(group)
            # Otherwise the score is for each of the group's tests.
            together = "min" in str(settings.get("grader_flags")) or "max_score" in settings
            points = (score or 0) * (1 if together else len(find_pairs(group)))
            entry = {"folder": f"secret/{group.name}", "points": points, "together": together}
            plan.entries.append(entry | {"visibility": HIDDEN})
            plan.points += points
    elif any(name.startswith("secret/") for name in plan.files):
        plan.entries.append({"folder": "secret", "visibility": HIDDEN})
    flags = _flags([problem, *map(_group_settings, (data, data / "secret"))])
    if "custom" in kind or (source / "output_validator").is_dir():
        _add_validator(plan, source, flags)
    else:
        plan.matches = [_match(flags)]
    if any(_flags([_group_settings(group)]) for group in groups):
        plan.remarks.append("TODO: the validator flags of single test groups are not used.")
    if "score" in kind.split():
        plan.remarks.append("TODO: the validator's own scores are not used: a run passes or fails.")
    _add_limits(plan, source, problem.get("limits"))
    plan.known_programs = {
        path: passes
        for verdict, passes in _PASSES.items()
        for path in sorted(source.glob(f"submissions/{verdict}/*"))
        if path.is_file() and is_program_source(path.name)
    }
    return plan


def _flags(settings: list[Mapping[str, Any]]) -> list[str]:
    given = [each.get(key) or "" for each in settings for key in _FLAG_KEYS]
    return [
        str(w) for each in given for w in (each if isinstance(each, list) else str(each).split())
    ]


def _add_validator(plan: AnswerLayout, source: Path, flags: list[str]) -> None:
    """Its sources lie in one of two folders, or in a single folder below that."""
    found = [
        path
        for path in sorted(source.glob("output_validator*/**/*"))
        if path.is_file() and not any(map(is_clutter, path.relative_to(source).parts))
    ]
    folders = {path.parent for path in found if is_program_source(path.name)}
    top = min(folders, key=lambda folder: len(folder.parts), default=source)
    if not folders or not all(folder.is_relative_to(top) for folder in folders):
        raise UsageError(
            f"{source} needs its own output validator, but its output_validators folder does not "
            "hold just one in C, C++ or Python. Nothing was written."
        )
    files = {p.relative_to(top).as_posix(): read_file(p) for p in found if p.is_relative_to(top)}
    plan.files |= {f"{OUTPUT_VALIDATOR}/{name}": content for name, content in files.items()}
    plan.packages += packages_for_program(files, "The output validator")
    plan.keys[OUTPUT_VALIDATOR] = OUTPUT_VALIDATOR
    if flags:
        plan.keys["output_validator_arguments"] = flags
    plan.matches = [{"checker": OUTPUT_VALIDATOR, "exit_status": 0}]
    plan.remarks.append("The problem's own output validator judges each run.")


def _match(flags: list[str]) -> dict[str, Any]:
    """As the format's default validator does, with its flags."""
    values = dict(pairwise(flags))
    match: dict[str, Any] = {"compare": "exact" if "space_change_sensitive" in flags else "tokens"}
    if (tolerance := _number(values, *_TOLERANCES)) is not None:
        match = {"compare": "numbers", "tolerance": tolerance}
    return match | ({} if "case_sensitive" in flags else {"ignore": ["case"]}) | {"exit_status": 0}


def _add_limits(plan: AnswerLayout, source: Path, given: object) -> None:
    limits = dict(given) if isinstance(given, dict) else {}
    if (path := source / ".timelimit").is_file():
        limits.setdefault("time_limit", read_file(path).decode(errors="replace"))
    if seconds := _number(limits, "time_limit"):
        plan.limits["call_cpu_seconds"] = seconds
    if megabytes := _number(limits, "memory"):
        plan.limits["memory_mb"] = int(megabytes)


def _title(name: object) -> str:
    if isinstance(name, dict):
        name = name.get("en") or next(iter(name.values()), "")
    return str(name or "")


def _group_settings(group: Path) -> Mapping[str, Any]:
    return {**_settings(group / "testdata.yaml"), **_settings(group / "test_group.yaml")}


def _settings(path: Path) -> Mapping[str, Any]:
    data = read_document(path).data if path.is_file() else None
    return data if isinstance(data, dict) else {}


def _number(settings: Mapping[str, Any], *keys: str) -> float | None:
    key = next((key for key in keys if settings.get(key) is not None), None)
    try:
        return None if key is None else float(settings[key])
    except (TypeError, ValueError):
        raise UsageError(f'The problem\'s "{key}" is not a number. Correct it.') from None
