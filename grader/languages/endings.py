"""The verdict on a job or a run that did not end as it should, in a beginner's words."""

import re

from grader.assignment.spec import LimitsSpec
from grader.basics.text import clip, printable
from grader.languages.jobs import JobEnding, JobResult
from grader.records.outcome import Verdict
from grader.sandbox.protocol import Ending, Execution, Limits

_SIGNALS = {
    "SIGSEGV": "a segmentation fault: it used memory that is not its own",
    "SIGBUS": "a bus error: it used memory that is not its own",
    "SIGABRT": "an abort, as from a failed assert or a bad free",
    "SIGFPE": "an arithmetic fault, such as a division by zero",
    "SIGILL": "an illegal instruction, as when a function ends without its return",
}
_UNDEFINED_SYMBOL = re.compile(rb"undefined symbol: (\w+)|[Ss]ymbol not found: _?(\w+)")
_LOADER_FAILURE = 127
# As libstdc++ and libc++ report it.
_UNCAUGHT = re.compile(
    r"terminate called after throwing an instance of '(.*)'(?:\n +what\(\): +(.*))?"
    r"|uncaught exception of type (.*?)(?:: (.*))?$",
    re.MULTILINE,
)
# As Python reports it.
TRACEBACK = "Traceback (most recent call last):\n"
LAST_OF_TRACEBACK = re.compile(r"^(?:[\w.]+\.)?(\w+)(?:: (.*))?$", re.MULTILINE)
_OPERATOR_CODES = (
    "pl + mi - ml * dv / rm % eq == ne != lt < gt > le <= ge >= ls << rs >> ix [] cl () aS = "
    "pL += mI -= mL *= dV /= pp ++ mm -- ng - nt ! de * pt ->"
)
_OPERATORS = dict(re.findall(r"(\w+) (\S+)", _OPERATOR_CODES))
_FILE_MB = Limits.file_bytes >> 20


def describe_run(run: Execution, limits: LimitsSpec) -> tuple[Verdict, str] | None:
    """None for a program that exited. The words read on from "The program"."""
    if run.ending is Ending.EXITED:
        return None
    return _describe(JobEnding[run.ending.name], run.signal_name, run.stderr, limits, is_run=True)


def describe_job(result: JobResult, limits: LimitsSpec) -> tuple[Verdict, str] | None:
    """None for a job that finished. The words read on from the function's name."""
    if result.ending is JobEnding.FINISHED:
        return None
    if result.ending is JobEnding.NOT_LOADED or result.exit_status == _LOADER_FAILURE:
        if name := undefined_name(result):
            return Verdict.MISSING, (
                f"needs `{name}`, which is not defined in your code or in a library that this "
                "assignment links"
            )
        if result.ending is JobEnding.NOT_LOADED:
            return Verdict.NOT_BUILT, f"could not be loaded: {printable(result.printed)}"
    if result.ending is JobEnding.EXITED:
        return Verdict.EXITED, (
            f"ended the whole program (exit status {result.exit_status}) instead of returning"
        )
    if result.ending is JobEnding.DOUBLE_FREE:
        return Verdict.CRASHED, "freed the same block twice"
    if result.ending is JobEnding.INPUTS_MISREAD:
        return Verdict.NEEDS_REVIEW, (
            "could not be called: the assignment's driver did not read the inputs that its YAML "
            "declares"
        )
    return _describe(result.ending, result.signal_name, result.printed, limits, is_run=False)


def describe_thrown(type_name: str, message: str = "", *, raised: bool = False) -> str:
    words = f"{'raised' if raised else 'threw'} `{clip(printable(type_name), 200)}`"
    return f'{words} ("{printable(message[:200].strip())}")' if message.strip() else words


def undefined_name(result: JobResult) -> str | None:
    """What the loader could not find, as the source calls it."""
    found = _UNDEFINED_SYMBOL.search(result.printed)
    return demangled(printable(found[1] or found[2])) if found else None


def demangled(symbol: str) -> str:
    """The qualified name of a C++ function, without its parameters. Any other name as it is."""
    if symbol.startswith(("_ZTV", "_ZTI")):
        return f"the virtual functions of {demangled(f'_Z{symbol[4:]}')}"
    if not (start := re.match(r"_Z(N[KVRO]*)?", symbol)):
        return symbol
    names: list[str] = []
    rest = symbol[start.end() :]
    while part := re.match(r"St|[CD]\d|B?(\d+)|[a-z][a-zA-Z]|I.*?E+(?=\d|[CD]\d)", rest):
        text, rest = part[0], rest[part.end() :]
        if part[1]:
            name, rest = rest[: int(part[1])], rest[int(part[1]) :]
            names += [] if text[0] == "B" else [name]
        elif text == "St":
            names.append("std")
            continue
        elif text[0] == "I" and names:
            names[-1] += "<...>"
        elif text[0] in "CD" and names:
            names.append(f"{'~' * (text[0] == 'D')}{names[-1]}")
        else:
            names.append(f"operator{_OPERATORS.get(text, '')}")
        if not start[1]:
            break
    return "::".join(names) or symbol


def _describe(
    ending: JobEnding, signal: str | None, printed: bytes, limits: LimitsSpec, *, is_run: bool
) -> tuple[Verdict, str]:
    def limit(key: str, unit: str) -> str:
        return f"{getattr(limits, key):g} {unit}, `limits.{key}`"

    if ending is JobEnding.TIMED_OUT:
        passed = limit("call_cpu_seconds", "s of CPU time" + ("" if is_run else " for a call"))
        passed += "" if is_run else f", and {limit('case_cpu_seconds', 's for a case')}"
        words = "ran out of time, as it would in a loop that never ends"
        return Verdict.TIMED_OUT, f"{words} (the limit is {passed})"
    if ending is JobEnding.STALLED:
        words = "ran out of time while it slept, waited or was stopped"
        return Verdict.TIMED_OUT, f"{words} (the limit is {limit('idle_seconds', 's')})"
    if ending is JobEnding.OUT_OF_MEMORY:
        return Verdict.OUT_OF_MEMORY, f"ran out of memory (the limit is {limit('memory_mb', 'MB')})"
    if signal == "SIGXFSZ":
        return Verdict.OVER_LIMIT, f"wrote a file past the fixed limit of {_FILE_MB} MB"
    if ending is JobEnding.OUTPUT_LIMIT:
        if not is_run:
            return Verdict.OVER_LIMIT, f"returned too much, or wrote over {_FILE_MB} MB to files"
        passed = f"{limit('output_kb', 'KB')}; {_FILE_MB} MB for files that are not compared"
        return Verdict.OVER_LIMIT, f"printed or wrote too much (the limit is {passed})"
    if ending is JobEnding.PROCESS_LIMIT:
        words = "started too many processes"
        return Verdict.OVER_LIMIT, f"{words} (the fixed limit is {Limits.processes})"
    if signal == "SIGABRT" and (uncaught := _UNCAUGHT.search(printed.decode(errors="replace"))):
        thrown = describe_thrown(uncaught[1] or uncaught[3], uncaught[2] or uncaught[4] or "")
        return Verdict.CRASHED, f"{thrown}, which nothing caught"
    _, traceback, rest = printed.decode(errors="replace").rpartition(TRACEBACK)
    if signal == "SIGABRT" and traceback and (last := LAST_OF_TRACEBACK.search(rest)):
        return Verdict.CRASHED, describe_thrown(last[1], last[2] or "", raised=True)
    meaning = f" ({_SIGNALS[signal]})" if signal in _SIGNALS else ""
    return Verdict.CRASHED, f"crashed with {signal}{meaning}"
