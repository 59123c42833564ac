"""The one HTML page of leads."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from html import escape
from itertools import islice
from math import log
from typing import Any

from grader import __version__
from grader.basics.text import printable
from grader.records.outcome import TextFile
from grader.render.highlight import MAX_LINE_CHARACTERS, highlight
from grader.render.jinja import script_hash, template
from grader.similarity.comparison import ClassComparison, ScoredPair
from grader.similarity.evidence import EvidenceFinder, PairEvidence
from grader.similarity.leads import Leads

PAGE_MARK = '<meta name="generator" content="grader similar">'
MAX_LEADS_SHOWN = 300
RUNNERS_UP_SHOWN = 10
HISTOGRAM_BARS = 40


def similarity_page(
    title: str, comparison: ClassComparison, leads: Leads, notes: Sequence[str]
) -> str:
    finder = EvidenceFinder(comparison)
    shown = [finder.of(pair) for pair in _leads_to_show(leads.pairs)]
    runners_up = [] if leads.withheld else [finder.of(p) for p in _runners_up(comparison, leads)]
    pairs = [*shown, *runners_up]
    in_pairs = dict.fromkeys(place for each in pairs for place in (each.pair.a, each.pair.b))
    unread = [place for place, each in enumerate(comparison.sets) if each.problems]
    unparsed = {
        place: files for place, files in enumerate(comparison.files_with_syntax_errors) if files
    }
    # In the order of their first mention, which unlike that of the class gives no name away.
    mentioned = dict.fromkeys(
        [*in_pairs, *(p for each in leads.clusters for p in each), *unread, *unparsed]
    )
    data = {
        "sets": {place: _set_data(comparison, place) for place in in_pairs},
        "pairs": [_pair_data(comparison, each) for each in pairs],
        "leads": len(shown),
    }
    return template("similarity/page.html").render(
        title=title,
        comparison=comparison,
        sets=comparison.sets,
        leads=leads,
        shown=shown,
        runners_up=runners_up,
        unread=unread,
        unparsed=unparsed,
        notes=notes,
        aliases={place: number for number, place in enumerate(mentioned, 1)},
        bars=_bars(comparison),
        data=data,
        version=__version__,
        today=date.today().isoformat(),
        script_hash=script_hash("similarity/page.js"),
    )


def _leads_to_show(leads: Sequence[ScoredPair]) -> list[ScoredPair]:
    """If they are too many, each submission's best comes before the rest of a large cluster."""
    best = {place: pair for pair in reversed(leads) for place in (pair.a, pair.b)}
    firsts = set(best.values())
    chosen = set(sorted(leads, key=lambda pair: pair not in firsts)[:MAX_LEADS_SHOWN])
    return [pair for pair in leads if pair in chosen]


def _runners_up(comparison: ClassComparison, leads: Leads) -> list[ScoredPair]:
    are_leads = set(leads.pairs)
    rest = (pair for pair in comparison.pairs if pair.evidence and pair not in are_leads)
    return list(islice(rest, RUNNERS_UP_SHOWN))


def _bars(comparison: ClassComparison) -> list[tuple[int, float]]:
    """Each bar's count and height. Heights are logarithmic, so that a single pair shows."""
    counts = comparison.histogram.reshape(HISTOGRAM_BARS, -1).sum(axis=1).tolist()
    return [(count, log(1 + count) / log(2 + max(counts))) for count in counts]


def _set_data(comparison: ClassComparison, place: int) -> dict[str, Any]:
    sources = comparison.sets[place]
    return {
        "names": [*sources.names, *sources.ids],
        "files": [
            {"name": printable(name), "lines": _html_lines(name, printable(text))}
            for name, text in sorted(comparison.starter.own_files(sources).items())
        ],
    }


def _html_lines(name: str, text: str) -> list[str]:
    """Whole, where the highlighter would cut one short: a copy may be all on one line."""
    lines = zip(text.split("\n"), highlight(TextFile(name, text)), strict=False)
    return [escape(line) if len(line) > MAX_LINE_CHARACTERS else html for line, html in lines]


def _pair_data(comparison: ClassComparison, evidence: PairEvidence) -> dict[str, Any]:
    pair = evidence.pair
    return {
        "sides": [pair.a, pair.b],
        "score": pair.score,
        "higher": comparison.pairs_at_or_above(pair),
        "passages": [
            [{"file": printable(side.file), "lines": side.lines} for side in passage]
            for passage in evidence.passages
        ],
        "identical": evidence.identical,
        "maybeOneStudent": evidence.maybe_one_student,
        "spellings": list(map(printable, evidence.spellings)),
        "wrongAnswers": list(map(asdict, evidence.wrong_answers)),
    }
