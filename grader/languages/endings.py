"""The verdict on a job or a run that did not end as it should, in a beginner's words."""

import re

from grader.assignment.spec import LimitsSpec
from grader.basics.text import printable
from grader.languages.jobs import JobEnding, JobResult
from grader.records.outcome import Verdict
from grader.sandbox.protocol import Ending, Execution

_SIGNALS = {
    "SIGSEGV": "a segmentation fault: it used memory that is not its own",
    "SIGBUS": "a bus error: it used memory that is not its own",
    "SIGABRT": "an abort, as from a failed assert or a bad free",
    "SIGFPE": "an arithmetic fault, such as a division by zero",
    "SIGILL": "an illegal instruction, as when a function ends without its return",
}
_UNDEFINED_SYMBOL = re.compile(rb"undefined symbol: (\w+)|[Ss]ymbol not found: _?(\w+)")
_LOADER_FAILURE = 127


def describe_run(run: Execution, limits: LimitsSpec) -> tuple[Verdict, str] | None:
    """None for a program that exited. The words read on from "The program"."""
    if run.ending is Ending.EXITED:
        return None
    return _describe(JobEnding[run.ending.name], run.signal_name, limits)


def describe_job(result: JobResult, limits: LimitsSpec) -> tuple[Verdict, str] | None:
    """None for a job that finished. The words read on from the function's name."""
    if result.ending is JobEnding.FINISHED:
        return None
    if result.ending is JobEnding.NOT_LOADED or result.exit_status == _LOADER_FAILURE:
        if undefined := _UNDEFINED_SYMBOL.search(result.printed):
            name = printable(undefined[1] or undefined[2])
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
    return _describe(result.ending, result.signal_name, limits)


def _describe(ending: JobEnding, signal: str | None, limits: LimitsSpec) -> tuple[Verdict, str]:
    if ending is JobEnding.TIMED_OUT:
        return Verdict.TIMED_OUT, "ran out of time, as it would in a loop that never ends"
    if ending is JobEnding.STALLED:
        return Verdict.TIMED_OUT, "ran out of time while it slept, waited or was stopped"
    if ending is JobEnding.OUT_OF_MEMORY:
        return Verdict.OUT_OF_MEMORY, f"ran out of memory (the limit is {limits.memory_mb} MB)"
    if ending is JobEnding.OUTPUT_LIMIT or signal == "SIGXFSZ":
        return Verdict.OVER_LIMIT, "printed, wrote or returned more than the limit allows"
    if ending is JobEnding.PROCESS_LIMIT:
        return Verdict.OVER_LIMIT, "started too many processes"
    meaning = f" ({_SIGNALS[signal]})" if signal in _SIGNALS else ""
    return Verdict.CRASHED, f"crashed with {signal}{meaning}"
