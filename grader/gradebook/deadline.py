"""A due time, and the days begun since it on the course's wall clock."""

import difflib
import zoneinfo
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from grader.errors import UsageError
from grader.intake.dates import parse_date
from grader.intake.student import Student

# These exist as zones, but never change to summer time, which is not what anyone means by them.
_MISLEADING_ZONES = ("est", "mst")


@dataclass(frozen=True)
class Term:
    """The course whose late days an assignment draws on. It holds rules, and never a balance."""

    # The batch folders beside this one that fall due before it, in order.
    earlier: tuple[str, ...] = ()
    most_per_assignment: int | None = None
    # None leaves it to the assignment.
    penalty_percent: float | None = None


@dataclass(frozen=True)
class Deadline:
    # The last second that is on time, in ISO form. It has an offset only without a `timezone`.
    due: str
    timezone: str
    grace_minutes: int = 0
    term: Term | None = None

    def __str__(self) -> str:
        return f"{self.due.replace('T', ' ')} {self.timezone}".strip()

    def days_late(self, student: Student) -> int | None:
        """Days late under the student's best due time, or None when the time is unknown."""
        if student.submitted_at is None:
            return None
        submitted = self._seconds(student.submitted_at) - 60 * self.grace_minutes
        days = max(0, self._days_begun(self.due, submitted) - student.extension_days)
        if student.extended_to:
            return min(days, self._days_begun(student.extended_to, submitted))
        return days

    def days_until(self, moment: str) -> int:
        """The days begun between the class's due time and a later one."""
        # 23:59 and 23:59:00 are the same due time.
        return self._days_begun(self.due, self._seconds(datetime.fromisoformat(moment)) - 59)

    def is_after(self, moment: str) -> bool:
        due, other = (self._seconds(datetime.fromisoformat(text)) for text in (self.due, moment))
        return due - other >= 60

    def _days_begun(self, since: str, until_seconds: float) -> int:
        due = self._on_the_clock(datetime.fromisoformat(since))
        days = max(0, int(until_seconds - due.timestamp()) // 86_400 - 1)
        # Adding days moves the wall clock, so a day can have 23 or 25 hours. A due time that
        # occurs twice means the second.
        while until_seconds > _latest(due + timedelta(days=days)):
            days += 1
        return days

    def _seconds(self, moment: datetime) -> float:
        return self._on_the_clock(moment).replace(microsecond=0).timestamp()

    def _on_the_clock(self, moment: datetime) -> datetime:
        zone: tzinfo | None = datetime.fromisoformat(self.due).tzinfo
        if self.timezone:
            zone = zoneinfo.ZoneInfo(self.timezone)
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def parse_deadline(due: str, timezone: str | None) -> Deadline:
    try:
        moment = parse_date(due)
    except ValueError as error:
        raise UsageError(f'--due "{due}" {error}') from None
    if not timezone:
        if moment.tzinfo is None:
            raise UsageError("--due needs the course's time zone: add --timezone America/Chicago.")
        return Deadline(moment.isoformat(), "")
    name = zone_name(timezone)
    if moment.tzinfo is not None:
        moment = moment.astimezone(zoneinfo.ZoneInfo(name)).replace(tzinfo=None)
    return Deadline(moment.isoformat(), name)


def zone_name(given: str, label: str = "--timezone") -> str:
    names = {name.lower(): name for name in zoneinfo.available_timezones()}
    key = given.strip().lower().replace(" ", "_")
    if key in names and key not in _MISLEADING_ZONES:
        return names[key]
    cities = [name for lower, name in sorted(names.items()) if lower.endswith(f"/{key}")]
    close = cities or [names[lower] for lower in difflib.get_close_matches(key, names, 1, 0.8)]
    example = close[0] if close and "/" in close[0] else "America/Chicago"
    raise UsageError(f'{label} "{given}" is not a region\'s time zone. Name one like {example}.')


def _latest(moment: datetime) -> float:
    return max(moment.replace(fold=fold).timestamp() for fold in (0, 1))
