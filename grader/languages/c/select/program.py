"""Finding a whole program, whatever its files are called."""

from itertools import combinations

from grader.assignment.suffixes import CPP_UNIT_SUFFIXES, UNIT_SUFFIXES
from grader.languages.c.select.outline import (
    defines_main,
    functions_of,
    hides_functions,
    looks_like_cpp,
    words_of,
)
from grader.languages.c.select.submitted_files import SubmittedFiles
from grader.languages.file_names import is_test, split_name, suffix_of
from grader.records.submission import Submission, Unusable, listed


def select_program(submitted: SubmittedFiles, *, given: str | None, prefer_top: bool) -> Submission:
    sources = [
        path
        for path in submitted.paths
        if suffix_of(path) in UNIT_SUFFIXES and not submitted.is_provided(path)
    ]
    if given is not None:
        units = _with_implementations(submitted, given, sources)
    else:
        units = _all_units(submitted, sources or _misnamed(submitted), prefer_top=prefer_top)
    included = submitted.included(units)
    units = [path for path in units if path not in included] or units[:1]
    _refuse_rival_versions(submitted, units)
    chosen: dict[str, str] = {}
    for path in units:
        stem, suffix = split_name(path)[0], _suffix_to_build(submitted, path)
        chosen[path] = submitted.free_name(stem, suffix, taken=chosen.values())
        if path.rpartition("/")[2] != chosen[path]:
            submitted.notes.append(f"{path} was built as {chosen[path]}.")
    if not any(map(submitted.holds_work, [*units, *included])):
        submitted.notes.append(f"{listed(units)}: empty, or the starter unchanged.")
    return submitted.clean_copy(chosen, units)


def _misnamed(submitted: SubmittedFiles) -> list[str]:
    """Programs that were saved as plain text, as a header or with no suffix."""
    found = []
    for path in submitted.paths:
        if suffix_of(path) in (".txt", "", ".h", ".hpp") and not submitted.is_provided(path):
            try:
                if "#include" in submitted.text(path) and defines_main(submitted.text(path)):
                    found.append(path)
            except Unusable:
                continue
    if not found:
        build = submitted.spec.build
        languages = [name for name, built in (("C", build.c), ("C++", build.cpp)) if built]
        raise submitted.missing(f"a {' or '.join(languages)} source file")
    return found


def _all_units(submitted: SubmittedFiles, sources: list[str], *, prefer_top: bool) -> list[str]:
    if prefer_top:
        # In a working folder, the program at the top is meant, whatever lies deeper.
        top = [path for path in sources if "/" not in path and not is_test(path)]
        mains = [path for path in _mains(submitted, top) if submitted.holds_work(path)]
        deeper = (path for path in sources if "/" in path)
        if len(mains) == 1 and any(defines_main(submitted.text(path)) for path in deeper):
            return _with_implementations(submitted, mains[0], sources)
    serious = [path for path in sources if not is_test(path)]
    if submitted.spec.build.main or any(map(submitted.holds_work, _mains(submitted, serious))):
        sources = serious or sources
    sources = submitted.distinct(sources)
    mains = _mains(submitted, sources)
    wrappers = [path for path in sources if set(mains) & set(submitted.included([path]))]
    rivals = [path for path in mains if submitted.holds_work(path)] or mains[:1]
    if len(rivals) > 1:
        raise Unusable(
            "ambiguous",
            f"{listed(rivals)} each define main, and they differ. Keep only one program.",
        )
    others = [path for path in sources if path not in mains and path not in wrappers]
    if not rivals:
        return others
    needed = _needed(submitted, rivals[0], others)
    used = {*needed, *submitted.included(needed)}
    left_out = [path for path in others if path not in used]
    if left_out:
        submitted.notes.append(f"The program uses nothing from {listed(left_out)}: not built.")
    return needed


def _mains(submitted: SubmittedFiles, sources: list[str]) -> list[str]:
    """A `main` under `#ifdef`, as in a module's self-test, counts only if there is no other."""
    mains = [path for path in sources if defines_main(submitted.text(path))]
    return [path for path in mains if defines_main(submitted.text(path), always=True)] or mains


def _needed(submitted: SubmittedFiles, main: str, others: list[str]) -> list[str]:
    """`main` and all the others, but for those that plainly have nothing to do with it."""
    needed = [main]
    words: set[str] = set()
    headers: set[str] = set()

    defined = {path: functions_of(submitted.text(path)) for path in others}
    opaque = {path for path in others if hides_functions(submitted.text(path))}

    def is_related(path: str) -> bool:
        names = {name.rpartition(":")[2] for name, _ in defined[path]}
        if names & words or "extern" in words or headers.intersection(submitted.included([path])):
            return True
        return not names or path in opaque

    for path in needed:
        headers.update(submitted.included([path]))
        words.update(
            *(words_of(submitted.text(each)) for each in (path, *submitted.included([path])))
        )
        needed += [other for other in others if other not in needed and is_related(other)]
    return needed


def _with_implementations(submitted: SubmittedFiles, first: str, sources: list[str]) -> list[str]:
    """`first`, and the files without a `main` that share its headers."""
    units = [first]
    for unit in units:
        headers = set(submitted.included([unit]))
        stems = {split_name(header)[0].lower() for header in headers}
        folders = {path.rpartition("/")[0] for path in (unit, *headers)} | {"src"}
        for path in sources if headers else ():
            if path in units or is_test(path) or path.rpartition("/")[0] not in folders:
                continue
            try:
                shares = split_name(path)[0].lower() in stems or headers.intersection(
                    submitted.included([path])
                )
                if shares and not defines_main(submitted.text(path), always=True):
                    units.append(path)
            except Unusable:
                # A neighbour that cannot be read was not asked for.
                continue
    return submitted.distinct(units)


def _refuse_rival_versions(submitted: SubmittedFiles, units: list[str]) -> None:
    """Two versions of one module would fail to link, and that zero would be an accident."""
    functions = {path: functions_of(submitted.text(path)) for path in units if len(units) > 1}
    for one, other in combinations(functions, 2):
        if shared := functions[one] & functions[other]:
            raise Unusable(
                "ambiguous",
                f"{one} and {other} both define {min(shared)[0]}, and they differ. Keep only one.",
            )


def _suffix_to_build(submitted: SubmittedFiles, path: str) -> str:
    """The suffix that makes the compiler read this file in its own language."""
    build = submitted.spec.build
    stem, suffix = split_name(path)
    plainly_cpp = suffix.lower() in CPP_UNIT_SUFFIXES or looks_like_cpp(submitted.text(path))
    if build.cpp is None:
        if suffix.lower() in CPP_UNIT_SUFFIXES:
            raise Unusable("ambiguous", f"Expected C, and found {path}, which is named as C++.")
        return ".c"
    if suffix in (".cpp", ".cc", ".cxx"):
        return suffix
    # `.C` means C++, unless the whole name is in capitals, as DOS left it.
    if build.c is None or plainly_cpp or (suffix == ".C" and not stem.isupper()):
        return ".cpp"
    return ".c"
