"""Reports made by hand, so that renderers are tested without building anything."""

from dataclasses import replace

from grader.records.outcome import (
    Advice,
    CaseOutcome,
    Difference,
    Example,
    Finding,
    Shown,
    TextFile,
    Tile,
    Toolchain,
    Verdict,
)
from grader.records.report import CaseReport, PartReport, Penalty, Report, Status

SOURCE = TextFile(
    "game.c",
    """#include <stdlib.h>

/* Counts each rank.
   Aces are high. */
int rank_of(const int *hand)
{
    int count[14] = {0};
    for (int i = 0; i < 5; i++)
        count[hand[i]]++;
    return count[2];
}

void order(int *hand) {
    int *copy = malloc(20);
}
""",
)
OVERFLOW = Finding(
    "memory",
    "wrote past the end of `count`",
    "game.c",
    9,
    "        count[hand[i]]++;",
    "AddressSanitizer",
    "==1==ERROR: stack-buffer-overflow",
)
LEAK = Finding("leak", "allocated a block that is never freed", "game.c", 14, "    malloc(20);")
WARNING = Finding("warning", "unused variable 'copy'", "game.c", 14, "    int *copy = malloc(20);")
ERROR = Finding("error", "expected ';' after return", "game.c", 10, "    return count[2]")
SUITS = {"S": ("♠", "black"), "H": ("♥", "red"), "D": ("♦", "red"), "C": ("♣", "black")}
# Occurs in hidden cases, and in advice drawn from them, and nowhere else.
SECRET = "withheld-detail"
# What the runner of Classroom 50 sets.
RUNNER = {
    "CLASSROOM": "systems",
    "ASSIGNMENT": "hw3",
    "SUBMISSION_TAG": "submit/2030-03-01T10-00-00Z-abc1234",
    "COMMIT_URL": "https://git.example/commit",
    "RELEASE_URL": "https://git.example/release",
}


def cards(label, text, differs=False):
    tiles = tuple(Tile(card[:-1], *SUITS[card[-1]]) for card in text.split())
    return Shown(label, text, tiles, differs)


WHEEL = Example(
    inputs=(cards("hand", "AS 2D 3C 4H 5S"),),
    expected=(Shown("result", "STRAIGHT"),),
    actual=(Shown("result", "HIGH_CARD", differs=True),),
    reproduction=(TextFile("try.c", '#include "game.h"\n\nint main(void) { return 1 < 2; }\n'),),
    reproduction_command="make try",
)
UNSORTED = Example(
    inputs=(cards("hand", "2C 10H KS"),),
    expected=(cards("hand", "KS 10H 2C"),),
    actual=(cards("hand", "KS 2C 10H", differs=True),),
    shrunk=True,
)
READ = Example(
    inputs=(Shown("deal.txt", "N 4H TD\nS 2C AS\n"),),
    expected=(Shown("North", "9"), Shown("South", "16")),
    actual=(Shown("North", "9"), Shown("South", "17", differs=True)),
    printed="NORTH\tSOUTH\nPoints = 9\tPoints = 17\n",
    read_from_output=True,
    reproduction=(TextFile("deal.txt", "N 4H TD\nS 2C AS\n"),),
)
TRAILING_SPACE = Example(
    printed="Total: 3 \n",
    difference=Difference("output", 1, 9, "Total: 3", "Total: 3·", 8, "yours ends in a space"),
)
VISIBLE_ADVICE = Advice(
    "rank_of", "mistake", "wheel missed", "The wheel is missed.", "An ace may be low.", "wheel"
)
FULL_ADVICE = replace(VISIBLE_ADVICE, text=f"The wheel is missed ({SECRET}).")
ORDER_ADVICE = Advice("order", "pattern", "ten", "Wrong only with a ten.", case="three cards")


def case(name, verdict=Verdict.PASSED, points=1, *, tag="rank_of", visibility="visible", **found):
    return CaseReport(
        outcome=CaseOutcome(name, verdict, **found),
        number="",
        tag=tag,
        visibility=visibility,
        required=True,
        score=points if verdict is Verdict.PASSED else 0,
        max_score=points,
        rerun_command=f"grader check game --only '{name}'",
    )


def report(*cases, **changes):
    numbered = tuple(replace(case, number=f"1.{n}") for n, case in enumerate(cases, 1))
    plain = Report(
        assignment="game",
        title="A card game",
        status=Status.GRADED,
        status_reason="",
        parts=(PartReport("Hands", False, numbered),),
        penalty=None,
        manual_points=10,
        provisional=(),
        notes=(),
        built=True,
        diagnostics=(),
        compiler_output="",
        sources=(SOURCE,),
        advice=(),
        visible_advice=(),
        seed=7,
        toolchain=Toolchain((("clang", "clang version 14.0.6"),)),
        sandbox="process",
        protections=("no sockets",),
        seconds=1.25,
    )
    return replace(plain, **changes)


def perfect(**changes):
    return report(case("pair", points=3), case("sweep", points=7, visibility="hidden"), **changes)


def failing(**changes):
    """Scores 7.5 of 20, and 2.5 of 11 on its visible cases."""
    wrong = Verdict.WRONG_ANSWER
    later = "after_published"
    mixed = report(
        case("pair", points=2.5, findings=(LEAK,), notes=("It printed 3 bytes.",)),
        case("three cards", wrong, 2, tag="order", summary="It is wrong.", example=UNSORTED),
        case("wheel", wrong, 3, summary="1 of 2 hands is wrong.", example=WHEEL),
        case("memory", Verdict.MEMORY_ERROR, 1.5, findings=(OVERFLOW,)),
        case("deal", wrong, 1, tag="points", example=READ),
        case("transcript", wrong, 1, tag="program", example=TRAILING_SPACE),
        case(f"sweep {SECRET}", wrong, 4, visibility=later, summary=SECRET, example=WHEEL),
        case("flushes", points=5, visibility=later, notes=(SECRET,)),
        advice=(FULL_ADVICE, ORDER_ADVICE),
        visible_advice=(VISIBLE_ADVICE, ORDER_ADVICE),
    )
    return replace(mixed, **changes)


def warned(points=None, base=perfect):
    penalty = Penalty("The compiler warns.", points)
    return base(penalty=penalty, diagnostics=(WARNING,), compiler_output="1 warning generated.")


def not_built():
    cases = (case(name, Verdict.NOT_BUILT, summary="It does not build.") for name in ("a", "b"))
    return report(*cases, built=False, diagnostics=(WARNING, ERROR), compiler_output="1 error.")


def stopped(status, reason):
    never_run = case("pair", Verdict.NOT_RUN, summary="Not run.")
    return report(never_run, status=status, status_reason=reason, sources=(), sandbox="")


def in_review():
    unread = Example(printed="something unforeseen\n")
    doubtful = case("deal", Verdict.NEEDS_REVIEW, 4, summary="No total found.", example=unread)
    reason = "1 case could not be judged."
    return report(
        case("pair", points=3), doubtful, status=Status.NEEDS_REVIEW, status_reason=reason
    )


def without_valgrind():
    skipped = case("memory", Verdict.NOT_RUN, 2, summary="valgrind is not installed.")
    return report(case("pair", points=3), skipped, provisional=("valgrind is not installed",))


def saying(text, **changes):
    """With `text` wherever a student's file or program has a say."""
    finding = Finding("crash", text, text, 1, text, "valgrind", text)
    shown = (Shown(text, text, (Tile(text, text, "red"),), differs=True), Shown("more", text))
    example = Example(shown, shown, shown, (text,), text, reproduction=(TextFile(text, text),))
    facts = Example(expected=shown[1:], actual=shown[1:], printed=text, read_from_output=True)
    differing = replace(example, difference=Difference(text, 1, 1, text, text, 0, text))
    found = {"summary": text, "findings": (finding,), "notes": (text,)}
    advice = (Advice("rank_of", "fault", text, text, text, "crash"),)
    loud = report(
        case("crash", Verdict.CRASHED, example=example, **found),
        case("output", Verdict.WRONG_ANSWER, example=differing, **found),
        case("facts", Verdict.WRONG_ANSWER, example=facts),
        case("pair", findings=(replace(finding, kind="leak"),), notes=(text,)),
        status=Status.NEEDS_REVIEW,
        status_reason=text,
        notes=(text,),
        diagnostics=(replace(finding, kind="warning"),),
        compiler_output=text,
        sources=(TextFile(text, text),),
        advice=advice,
        visible_advice=advice,
    )
    return replace(loud, **changes)


EVERY_KIND = {
    "perfect": perfect(),
    "failing": failing(),
    "warned": warned(base=failing),
    "not built": not_built(),
    "in review": in_review(),
    "without valgrind": without_valgrind(),
    "missing": stopped(Status.MISSING, "There is no game.c among the files: notes.txt."),
    "error": stopped(Status.ERROR, "The disk is full."),
}
