"""Finding the files that `submission.files` names."""

import posixpath
from collections.abc import Mapping

from grader.assignment.suffixes import CPP_UNIT_SUFFIXES, UNIT_SUFFIXES
from grader.languages.c.select.outline import defines_main, functions_of, words_of
from grader.languages.c.select.submitted_files import SubmittedFiles
from grader.languages.file_names import could_be, folded, is_test, split_name, suffix_of
from grader.records.submission import Submission, Unusable, listed


def select_required(
    submitted: SubmittedFiles, *, given: str | None, prefer_top: bool
) -> Submission:
    required = submitted.spec.submission.files
    chosen: dict[str, str] = {}
    if given is not None:
        chosen[given] = _place_of(submitted, given)
    for name in required:
        if name not in chosen.values():
            chosen[_find(submitted, name, chosen, prefer_top=prefer_top or given is not None)] = (
                name
            )
    if submitted.keeps_folders:
        chosen |= _further_units(submitted, chosen)
    submitted.notes += [
        f"{path} was taken as {name}." for path, name in chosen.items() if path != name
    ]
    included = submitted.included(chosen)
    for path, name in chosen.items():
        if not submitted.holds_work(path):
            state = "the starter file, unchanged" if submitted.text(path).strip() else "empty"
            submitted.notes.append(f"{name} is {state}.")
    others = _other_sources(submitted) if given is None and not prefer_top else []
    used = {*chosen, *included}
    if unused := [path for path in others if path not in used and suffix_of(path) in UNIT_SUFFIXES]:
        submitted.notes.append(f"Only {listed(required)} is built, and not {listed(unused)}.")
    order = [*required, *chosen.values()]
    units = [
        path
        for path in sorted(chosen, key=lambda path: order.index(chosen[path]))
        if suffix_of(chosen[path]) in UNIT_SUFFIXES and path not in included
    ]
    return submitted.clean_copy(chosen, units)


def _place_of(submitted: SubmittedFiles, given: str) -> str:
    """Which of the required files a file that was named on the command line stands for."""
    required = submitted.spec.submission.files
    absent = [name for name in required if not submitted.named(name)]
    for places in (
        [name for name in required if could_be(given, name)],
        list(required),
        [name for name in required if suffix_of(name) == suffix_of(given)],
        absent,
    ):
        if len(places) == 1:
            return places[0]
    raise Unusable(
        "ambiguous",
        f"{given} could stand for any of {listed(required)}. Rename it, or give its folder.",
    )


def _find(submitted: SubmittedFiles, name: str, taken: dict[str, str], *, prefer_top: bool) -> str:
    others = [other for other in submitted.spec.submission.files if other != name]
    named = [
        path
        for path in submitted.named(name)
        if path not in taken
        and not any(_ends_with(path, other) and not _ends_with(path, name) for other in others)
    ]
    if prefer_top and name in named and submitted.holds_work(name):
        return name
    worked_on = submitted.distinct(filter(submitted.holds_work, named))
    if prefer_top and name in named and len(worked_on) != 1:
        return name
    # A student at work has asked about the named file, however little is in it yet.
    if not worked_on and not (prefer_top and named):
        worked_on = _renamed(submitted, name, taken)
    if submitted.keeps_folders and "/" in name:
        worked_on = [path for path in worked_on if _ends_with(path, name)] or worked_on
    if len(worked_on) > 1:
        raise Unusable(
            "ambiguous",
            f"{name} could be any of {listed(worked_on)}, and they differ. Keep only one.",
        )
    if worked_on or named:
        return (worked_on or named)[0]
    has_others = bool(taken) or any(map(submitted.named, others))
    if submitted.keeps_folders and has_others and submitted.take_from_starter(name):
        submitted.notes.append(f"{name} was not handed in, so the starter's was used.")
        return name
    raise submitted.missing(name)


def _further_units(submitted: SubmittedFiles, chosen: Mapping[str, str]) -> dict[str, str]:
    """Units of the student's own that the chosen files need, each named as if beside them.

    Whether they are then built is up to the course's build.
    """
    folders = [posixpath.dirname(n) for n in chosen.values() if suffix_of(n) in UNIT_SUFFIXES]
    candidates = [p for p in _other_sources(submitted) if suffix_of(p) in UNIT_SUFFIXES]
    found: dict[str, str] = {}

    def is_needed(path: str) -> bool:
        taken = [*chosen, *found]
        included = submitted.included(taken)
        if path in (*taken, *included) or defines_main(submitted.text(path)):
            return False
        texts = [submitted.text(each) for each in taken]
        own = functions_of(submitted.text(path))
        if any(own & functions_of(text) for text in texts):
            return False
        stems = {split_name(each)[0] for each in included if each not in chosen}
        names = {name.rpartition("::")[2] for name, _ in own}
        return split_name(path)[0] in stems or any(names & words_of(text) for text in texts)

    while folders and (path := next(filter(is_needed, candidates), None)):
        taken = map(posixpath.basename, (*chosen.values(), *found.values()))
        name = submitted.free_name(*split_name(path), taken=taken)
        found[path] = posixpath.join(folders[0], name)
    return found


def _ends_with(path: str, name: str) -> bool:
    return f"/{folded(path)}".endswith(f"/{folded(name)}")


def _other_sources(submitted: SubmittedFiles) -> list[str]:
    driver = posixpath.basename(submitted.spec.build.driver or "")
    return [
        path
        for path in submitted.paths
        if suffix_of(path) in (*UNIT_SUFFIXES, ".txt", "")
        and not is_test(path)
        and not submitted.is_provided(path)
        and posixpath.basename(path) != driver
        and not any(could_be(path, name) for name in submitted.spec.submission.files)
    ]


def _renamed(submitted: SubmittedFiles, name: str, taken: dict[str, str]) -> list[str]:
    """Files of other names that hold what the required file should."""
    spec = submitted.spec
    units = [each for each in spec.submission.files if suffix_of(each) in UNIT_SUFFIXES]
    if units != [name] or submitted.keeps_folders:
        return []
    symbols = {spec.symbol_of(function) for function in spec.functions}

    def holds_the_work(path: str) -> bool:
        try:
            text = submitted.text(path)
        except Unusable:
            if suffix_of(path) in UNIT_SUFFIXES:
                raise
            return False
        if not symbols:
            return bool(spec.build.main and functions_of(text)) or defines_main(text)
        if any(function in symbols for function, _ in functions_of(text)):
            return True
        # Code with a brace missing has no outline, and is still the student's work.
        is_source = suffix_of(path) in UNIT_SUFFIXES
        return is_source and bool(symbols & words_of(text)) and not defines_main(text)

    candidates = (path for path in _other_sources(submitted) if path not in taken)
    found = submitted.distinct(filter(submitted.holds_work, filter(holds_the_work, candidates)))
    if len(found) == 1 and suffix_of(name) == ".c" and suffix_of(found[0]) in CPP_UNIT_SUFFIXES:
        raise Unusable(
            "ambiguous", f"Expected {name}, in C, and found {found[0]}, which is named as C++."
        )
    return found
