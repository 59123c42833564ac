"""The code pane's data: a student's files, with findings, evidence, comments and offers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from grader.gradebook.marks_log import Key, Value
from grader.marking.anonymity import NameMask
from grader.marking.session import MarkingSession
from grader.marking.shapes import SourceFile
from grader.marking.style import style_notes
from grader.records.outcome import Finding
from grader.records.report import Report
from grader.render.focus import charged_and_free, distinct, findings_in
from grader.render.highlight import highlight

MAX_LINES_SHOWN = 10_000
MAX_FINDINGS_SHOWN = 50
# Of each kind of style evidence, so that forty long lines do not bury the code.
MAX_STYLE_NOTES = 3

Json = dict[str, Any]


class CodeView:
    def __init__(
        self, session: MarkingSession, student: str, report: Report, mask: NameMask
    ) -> None:
        self._session, self._student, self._mask = session, student, mask
        self.files = files = session.files_of(student)
        self._places = {file.name: place for place, file in enumerate(files)}
        self._rubric = rubric = session.marks.rubric
        self._in_force = {item.id: item for item in rubric.applied(rubric.items)}
        self._style = style_notes(files, session.starter, rubric.spec)
        charged, free = charged_and_free(report)
        self.charged = Counter(map(_evidence_of, charged))
        self.evidence = Counter([*map(_evidence_of, free), *(note.kind for note in self._style)])
        comments = list(self._comments())
        self.notes = [
            *self._findings(report, charged, free),
            *self._style_notes(comments),
            *comments,
            *self._offers(comments),
        ]

    def file_views(self) -> list[Json]:
        earlier = self._session.earlier
        return [
            {
                "name": self._mask(file.name),
                "html": highlight(self._mask.source(file))[:MAX_LINES_SHOWN],
                "lines_left_out": max(0, len(file.lines) - MAX_LINES_SHOWN),
                "functions": [definition.first_line for definition in file.definitions],
                "said_before": {
                    line: [remark.text for remark in remarks]
                    for line in range(1, min(len(file.lines), MAX_LINES_SHOWN) + 1)
                    if (remarks := earlier.at_line(file, line))
                },
            }
            for file in self.files
        ]

    def _note(self, kind: str, file: str | None, line: int | None, text: str, **more: Any) -> Json:
        """A note without a line on the page gets line 0, and is shown above the code."""
        place = self._places.get(file or "")
        shown = place is not None and (line or 0) <= min(
            len(self.files[place].lines), MAX_LINES_SHOWN
        )
        where = {"file": place or 0, "line": (line or 0) if shown else 0}
        return {"kind": kind, "text": text, **where, **more}

    def _findings(
        self, report: Report, charged: Sequence[Finding], free: Sequence[Finding]
    ) -> Iterator[Json]:
        costly = [case for case in report.cases if case.score < case.max_score]
        causes = [f for f in findings_in(costly) if f.kind in ("banned", "evidence")]
        compiler_costs = not report.built or report.penalty is not None
        paid = distinct((*charged, *causes, *(report.diagnostics if compiler_costs else ())))
        unpaid = distinct((*free, *(() if compiler_costs else report.diagnostics)))
        for kind, findings in (("charged", paid), ("free", unpaid)):
            for finding in findings[:MAX_FINDINGS_SHOWN]:
                item = self._item_for(_evidence_of(finding)) if kind == "free" else ""
                text = self._mask(finding.message)
                yield self._note(kind, finding.file, finding.line, text, item=item)

    def _style_notes(self, comments: Sequence[Json]) -> Iterator[Json]:
        shown: Counter[str] = Counter()
        for each in self._style:
            shown[each.kind] += 1
            note = self._note(
                "style", each.file, each.line, each.text, item=self._item_for(each.kind)
            )
            if shown[each.kind] == MAX_STYLE_NOTES:
                note["more"] = self.evidence[each.kind] - MAX_STYLE_NOTES
            if shown[each.kind] <= MAX_STYLE_NOTES and not _is_made(note, comments):
                yield note

    def _comments(self) -> Iterator[Json]:
        for comment in self._session.grades[self._student].line_comments:
            value = self._session.marks.log.value(Key(self._student, "line", comment.id)) or Value()
            line = comment.line
            if line is None and (file := self._file_named(comment.file)):
                line = file.line_like(comment.code, value.line)
            item = "".join(id for id in value.items if id in self._in_force)
            yield self._note(
                "comment", comment.file, line, comment.text,
                id=comment.id, marker=comment.marker, item=item,
            )  # fmt: skip

    def _offers(self, comments: Sequence[Json]) -> Iterator[Json]:
        for file in self.files:
            for offer in self._session.earlier.offers(file):
                text, item = offer.remark
                item = item if item in self._in_force else ""
                note = self._note("offer", file.name, offer.line, text, item=item, twin=offer.twin)
                if note["line"] and not _is_made(note, comments):
                    yield note

    def _file_named(self, name: str) -> SourceFile | None:
        return self.files[self._places[name]] if name in self._places else None

    def _item_for(self, evidence: str) -> str:
        return next((item.id for item in self._in_force.values() if item.evidence == evidence), "")


def _evidence_of(finding: Finding) -> str:
    return "memory" if finding.kind == "crash" else finding.kind


def _is_made(note: Json, comments: Sequence[Json]) -> bool:
    return any(all(note[key] == made[key] for key in ("file", "line", "text")) for made in comments)
