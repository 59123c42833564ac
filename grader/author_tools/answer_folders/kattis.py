"""Reading a problem in the Kattis package format."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.assignment.answer_files import find_pairs
from grader.assignment.yaml_text import read_document
from grader.author_tools.answer_folders.plan import HIDDEN, AnswerLayout, read_file
from grader.errors import UsageError
from grader.languages.program_builds import is_program_source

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
    plan.matches = [_match([problem, *map(_group_settings, (data, data / "secret"))])]
    if "custom" in kind or any(source.glob("output_validator*")):
        plan.remarks.append(
            "TODO: the problem's own output validator is not used, and output is compared word by "
            "word. If several answers are right, write a `checker` before you grade."
        )
    _add_limits(plan, source, problem.get("limits"))
    plan.known_programs = {
        path: passes
        for verdict, passes in _PASSES.items()
        for path in sorted(source.glob(f"submissions/{verdict}/*"))
        if path.is_file() and is_program_source(path.name)
    }
    return plan


def _match(settings: list[Mapping[str, Any]]) -> dict[str, Any]:
    """As the format's default validator does, with its flags."""
    given = [each.get(key) or "" for each in settings for key in _FLAG_KEYS]
    flags = [w for each in given for w in (each if isinstance(each, list) else str(each).split())]
    values = dict(zip(map(str, flags), flags[1:], strict=False))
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
