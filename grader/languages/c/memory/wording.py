"""What the memory tools say, in a beginner's words that read on from "file.c:41"."""

import re

_STACK_VARIABLE = re.compile(
    r"\[(\d+), (\d+)\) '([^']*)'.*<== Memory access at offset \d+ (?:partially )?(\w+)"
)
_HEAP_PLACE = re.compile(
    r"is located \d+ bytes (to the right of|after|to the left of|before|inside of) (\d+)-byte"
)
_GLOBAL_PLACE = re.compile(
    r"bytes (to the right of|after|to the left of|before) global variable '(.*?)'"
)
_VALGRIND_PLACE = re.compile(r"bytes (after|before|inside) a block of size ([\d,]+) (alloc|free)'d")
_INDEX = re.compile(r"index (-?\d+) out of bounds for type '.*?\[(\d+)\]")

_ASAN_KINDS = {
    "double-free": "freed a block that was already freed",
    "not malloc()-ed": "freed a pointer that malloc did not return",
    "stack-overflow": "used up the stack: recursion that never ends, or a huge local array",
    "FPE": "divided by zero",
    "alloc-dealloc-mismatch": "released a block in a way that does not match how it was allocated",
    "new-delete-type-mismatch": "deleted an object through a pointer of another type",
    "negative-size-param": "passed a negative size to a library function",
    "param-overlap": "copied between two places that overlap",
}
_UNDEFINED_KINDS = {
    "signed integer overflow": "overflowed a signed integer, which C leaves undefined",
    "negation of": "overflowed a signed integer, which C leaves undefined",
    "division by zero": "divided by zero",
    "shift": "shifted bits further than the type allows, which C leaves undefined",
    "null pointer passed": "passed NULL to a library function that needs a real pointer",
    "null pointer": "used a NULL pointer",
    "misaligned": "used a pointer that points at no valid object",
    "variable length array": "made an array with a length of zero or less",
    "not a valid value": "used a variable that holds no valid value; was it ever set?",
    "without returning a value": "reached the end of a function that must return a value",
}
_VALGRIND_KINDS = {
    "uninitialised": "used a value that was never set",
    "Invalid free": "freed a block that was already freed, or did not come from malloc",
    "Mismatched free": _ASAN_KINDS["alloc-dealloc-mismatch"],
    "Source and destination overlap": _ASAN_KINDS["param-overlap"],
    "fishy": "asked for a negative amount of memory",
    "definitely lost": "allocated memory that is never freed, and so leaks",
    "Jump to the invalid address": "called through an invalid pointer",
    "unaddressable": "gave the system memory that is not its own",
}


def address_words(report: str, allocated_at: int | None, freed_at: int | None) -> str:
    """The two lines are the student's own, where the report's block was allocated and freed."""
    heading = report.partition("\n")[0]
    verb = "wrote" if re.search(r"\bWRITE\b", report) else "read"
    for kind, words in _ASAN_KINDS.items():
        if kind in heading:
            return words
    if "use-after-free" in heading:
        return _after_free(verb, freed_at)
    if variable := _STACK_VARIABLE.search(report):
        name = f"`{variable[3]}`" if variable[3].isidentifier() else "a local array"
        if "use-after" in heading:
            return f"used {name} after its function or block had ended"
        return _beyond(verb, variable[4] != "underflows", name)
    if place := _GLOBAL_PLACE.search(report):
        name = place[2].rpartition(".")[2]
        what = f"`{name}`" if name.isidentifier() and name != "str" else "a string or table"
        return _beyond(verb, place[1] in ("to the right of", "after"), what)
    if place := _HEAP_PLACE.search(report):
        is_after = place[1] not in ("to the left of", "before")
        return _beyond(verb, is_after, _block(place[2], allocated_at))
    if "stack-buffer" in heading:
        return f"{verb} outside a local array"
    return "used a NULL pointer" if "zero page" in report else "used an invalid pointer"


def undefined_words(message: str, source_line: str) -> str:
    if index := _INDEX.search(message):
        names = set(re.findall(r"(\w+)\s*\[", source_line))
        array = f"`{names.pop()}`" if len(names) == 1 else "an array"
        return f"used index {index[1]} of {array}, which has only indexes 0 to {int(index[2]) - 1}"
    for phrase, words in _UNDEFINED_KINDS.items():
        if phrase in message:
            return words
    return f"did something that the language leaves undefined: {message}"


def valgrind_words(report: str, allocated_at: int | None, freed_at: int | None) -> str | None:
    """None for a message of valgrind's that is no fault of the program."""
    heading = report.partition("\n")[0]
    if access := re.match(r"Invalid (read|write)", heading):
        verb = "wrote" if access[1] == "write" else "read"
        place = _VALGRIND_PLACE.search(report)
        if place and place[3] == "free":
            return _after_free(verb, freed_at)
        if place:
            return _beyond(verb, place[1] != "before", _block(place[2], allocated_at))
        is_null = re.search(r"Address 0x[0-9a-f]{1,3} is not", report)
        return "used a NULL pointer" if is_null else f"{verb} memory that is not its own"
    return next((words for phrase, words in _VALGRIND_KINDS.items() if phrase in heading), None)


def _beyond(verb: str, is_after: bool, what: str) -> str:
    return f"{verb} {'past the end' if is_after else 'before the start'} of {what}"


def _block(size: str, allocated_at: int | None) -> str:
    if allocated_at is None:
        return f"the {size}-byte array that it was given"
    return f"the {size}-byte block allocated on line {allocated_at}"


def _after_free(verb: str, freed_at: int | None) -> str:
    where = f" on line {freed_at}" if freed_at else ""
    return f"{'wrote to' if verb == 'wrote' else verb} memory that was already freed{where}"
