"""What was found out about one submission, before any points are attached.

Weights play no part here, so a stored outcome is scored again without running student code.
Text from a student's program is already clipped and `printable`; it is not escaped for any format.
"""

from dataclasses import dataclass
from enum import Enum
from typing import Literal


class Verdict(Enum):
    PASSED = "passed"
    WRONG_ANSWER = "wrong_answer"
    CRASHED = "crashed"
    EXITED = "exited"  # ended the process inside a function
    TIMED_OUT = "timed_out"
    OUT_OF_MEMORY = "out_of_memory"
    OVER_LIMIT = "over_limit"  # output, files or processes
    MEMORY_ERROR = "memory_error"
    LEAKED = "leaked"
    MISSING = "missing"
    BANNED = "banned"
    RULE_BROKEN = "rule_broken"
    NOT_BUILT = "not_built"
    NOT_REACHED = "not_reached"  # a memory case of code that passes no other case
    NOT_RUN = "not_run"  # its tool is absent: neither the student's fault nor a pass
    NEEDS_REVIEW = "needs_review"

    @property
    def failed(self) -> bool:
        """Whether the student's work is known to be at fault."""
        return self not in (Verdict.PASSED, Verdict.NOT_RUN, Verdict.NEEDS_REVIEW)


@dataclass(frozen=True)
class Tile:
    text: str
    symbol: str
    colour: str


@dataclass(frozen=True)
class Shown:
    """A labelled value. `tiles`, when present, is the same value for drawing."""

    label: str
    text: str
    tiles: tuple[Tile, ...] = ()
    differs: bool = False


@dataclass(frozen=True)
class Difference:
    """The first place where two texts differ, clipped around it, with blanks made visible."""

    where: str  # "output", or a file's name
    line: int
    column: int
    expected: str
    actual: str
    # Where in both excerpts the difference starts.
    offset: int
    remark: str = ""  # "yours has a space at the end of the line"


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str


@dataclass(frozen=True)
class Example:
    """One call or run, with what was expected of it and what came back."""

    inputs: tuple[Shown, ...] = ()
    expected: tuple[Shown, ...] = ()
    actual: tuple[Shown, ...] = ()
    # Whether `actual` holds the facts that a reader found in `printed`.
    read_from_output: bool = False
    earlier_calls: tuple[str, ...] = ()
    printed: str = ""
    difference: Difference | None = None
    shrunk: bool = False
    # Files with which the student can see the failure again, and the command that uses them.
    reproduction: tuple[TextFile, ...] = ()
    reproduction_command: str = ""


@dataclass(frozen=True)
class Finding:
    """Something at a line of the student's source."""

    kind: Literal["error", "warning", "memory", "leak", "crash", "banned", "evidence"]
    # Reads on from the place: "wrote past the end of `count`".
    message: str
    file: str | None = None
    line: int | None = None
    source_line: str = ""
    tool: str = ""
    raw: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.file and self.line else self.file or ""


@dataclass(frozen=True)
class CaseOutcome:
    name: str
    verdict: Verdict
    summary: str = ""  # one sentence: "1,020 of 1,022 hands are wrong."
    # Present for a failure or a review, and for a passed case that was judged through a reader.
    example: Example | None = None
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()
    # Equal for two submissions that fail this case in just the same way.
    signature: str = ""
    # The part of its points, from 0 to 1, that a case earns although it did not pass.
    share: float = 0
    # The numbers of its first few runs or calls that went wrong.
    failed_at: tuple[int, ...] = ()
    # Whether the calls of a visible case printed something, which was ignored.
    has_debugging_output: bool = False
    # Whether a memory case passed although a tool found a fault, which another function pays for.
    has_uncharged_fault: bool = False


@dataclass(frozen=True)
class Advice:
    """What a teaching assistant would say about one function or tag."""

    tag: str
    kind: Literal["mistake", "pattern", "consequence", "fault"]
    # Short, and the same for all students who behave so: "wheel missed".
    name: str
    text: str
    hint: str = ""
    # The case whose example shows it best.
    case: str = ""


@dataclass(frozen=True)
class SuspectLine:
    """A line at which to look for the cause of a failure, worked out from visible cases alone."""

    file: str
    line: int
    # Why this line, as it reads on from the place. It gives no fix away.
    reason: str
    # Whether the line is shown to be the cause, and is not just the likeliest place.
    proved: bool = False
    # The function or tag whose failure it explains.
    tag: str = ""
    # For staff only: the line after a trial edit that made the cases pass.
    edit: str = ""
    # The weight of its evidence, for ranking it against other lines of its tag.
    weight: float = 0


@dataclass(frozen=True)
class Toolchain:
    # The first line of `--version`, by program.
    versions: tuple[tuple[str, str], ...] = ()
    # Why it is not the assignment's own: a substitute compiler, a missing tool.
    shortfalls: tuple[str, ...] = ()


@dataclass(frozen=True)
class Problem:
    """Why nothing was run."""

    kind: Literal["missing", "ambiguous", "refused", "error"]
    message: str


@dataclass(frozen=True)
class Outcome:
    seed: int
    cases: tuple[CaseOutcome, ...] = ()
    problem: Problem | None = None
    sources: tuple[TextFile, ...] = ()
    # These three never draw on a case, so students may always see them.
    notes: tuple[str, ...] = ()
    diagnostics: tuple[Finding, ...] = ()
    compiler_output: str = ""
    built: bool = True
    # The assignment's own compiler refused the source under -Werror, and accepts it without.
    warned: bool = False
    # The thing to fix next comes first.
    advice: tuple[Advice, ...] = ()
    # The same, drawn from visible cases alone.
    visible_advice: tuple[Advice, ...] = ()
    # The likeliest first. A report shows three.
    suspects: tuple[SuspectLine, ...] = ()
    # It fails, and the search for those lines was switched off.
    unlocated: bool = False
    toolchain: Toolchain = Toolchain()
    sandbox: str = ""
    protections: tuple[str, ...] = ()
    # Whether only some cases were asked for.
    partial: bool = False
    seconds: float = 0
