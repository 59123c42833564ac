"""Days late, counted on the course's wall clock, and what they cost."""

import difflib
import zoneinfo
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from grader.basics.text import count_of
from grader.errors import UsageError
from grader.intake.dates import parse_date
from grader.intake.student import Student

# These exist as zones, but never change to summer time, which is not what anyone means by them.
_MISLEADING_ZONES = ("est", "mst")


@dataclass(frozen=True)
class Deadline:
    # The last second that is on time, in ISO form. It has an offset only without a `timezone`.
    due: str
    timezone: str

    def __str__(self) -> str:
        return f"{self.due.replace('T', ' ')} {self.timezone}".strip()

    def days_late(self, student: Student) -> int | None:
        """Days begun since the student's own due time, or None when the time is unknown."""
        if student.submitted_at is None:
            return None
        due = self._on_the_clock(datetime.fromisoformat(student.extended_to or self.due))
        submitted = self._on_the_clock(student.submitted_at).replace(microsecond=0)
        days = max(0, (submitted.date() - due.date()).days - 1)
        # Adding days moves the wall clock, so a day can have 23 or 25 hours. A due time that
        # occurs twice means the second.
        while submitted.timestamp() > _latest(due + timedelta(days=days)):
            days += 1
        return max(0, days - student.extension_days)

    def _on_the_clock(self, moment: datetime) -> datetime:
        zone: tzinfo | None = datetime.fromisoformat(self.due).tzinfo
        if self.timezone:
            zone = zoneinfo.ZoneInfo(self.timezone)
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


@dataclass(frozen=True)
class LatePolicy:
    deadline: Deadline | None = None
    days_allowed: int | None = None
    penalty_percent: float = 0


@dataclass(frozen=True)
class Lateness:
    days: int | None = None
    # Of the student's points.
    share_lost: float = 0
    flag: str = ""
    # Whether a penalty may be due that cannot be worked out.
    unknown: bool = False


def parse_deadline(due: str, timezone: str | None) -> Deadline:
    try:
        moment = parse_date(due)
    except ValueError as error:
        raise UsageError(f'--due "{due}" {error}') from None
    if not timezone:
        if moment.tzinfo is None:
            raise UsageError("--due needs the course's time zone: add --timezone America/Chicago.")
        return Deadline(moment.isoformat(), "")
    name = _zone_name(timezone)
    if moment.tzinfo is not None:
        moment = moment.astimezone(zoneinfo.ZoneInfo(name)).replace(tzinfo=None)
    return Deadline(moment.isoformat(), name)


def lateness_of(student: Student, policy: LatePolicy, days_by_hand: int | None) -> Lateness:
    if student.upload is None and days_by_hand is None:
        return Lateness()
    days = days_by_hand
    if days is None and policy.deadline is not None:
        days = policy.deadline.days_late(student)
    if days is None and student.marked_late is False:
        days = 0
    balance = policy.days_allowed if student.late_days is None else student.late_days
    if days is None:
        return _unknown(student, policy, counted=balance is not None)
    uncovered = max(0, days - (balance or 0))
    flag = ""
    if uncovered and balance is not None:
        flag = (
            f"{count_of(days, 'day')} late with {count_of(balance, 'late day')} left: "
            f"overdrawn by {uncovered}."
        )
    return Lateness(days, min(1, uncovered * policy.penalty_percent / 100), flag)


def _unknown(student: Student, policy: LatePolicy, *, counted: bool) -> Lateness:
    costs = policy.penalty_percent > 0
    if student.marked_late and (costs or counted or policy.deadline is not None):
        cause = "Canvas says that it was late, but not by how much."
    elif costs and policy.deadline is not None:
        cause = "The download does not say when it was handed in."
    else:
        return Lateness()
    return Lateness(flag=f"{cause} Enter days_late in marks.csv.", unknown=costs)


def _latest(moment: datetime) -> float:
    return max(moment.replace(fold=fold).timestamp() for fold in (0, 1))


def _zone_name(given: str) -> str:
    names = {name.lower(): name for name in zoneinfo.available_timezones()}
    key = given.strip().lower().replace(" ", "_")
    if key in names and key not in _MISLEADING_ZONES:
        return names[key]
    cities = [name for lower, name in sorted(names.items()) if lower.endswith(f"/{key}")]
    close = cities or [names[lower] for lower in difflib.get_close_matches(key, names, 1, 0.8)]
    example = close[0] if close and "/" in close[0] else "America/Chicago"
    raise UsageError(f'--timezone "{given}" is not a region\'s time zone. Name one like {example}.')
