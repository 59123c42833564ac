"""Reading a date and a time as LMSs, spreadsheets and people write them, without guessing."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, timezone

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_MOMENT = re.compile(
    r"""
    (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s)?
    (?P<date>
        \d{4}[-/.]\d\d?[-/.]\d\d?
      | \d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)
      | \d\d?(?:st|nd|rd|th|\.)?[\s-][a-z]{3,9}[.,]*[\s-](?:\d{4}|\d\d)
      | [a-z]{3,9}\.?\s\d\d?(?:st|nd|rd|th)?,?\s\d{4}
    )
    (?:
        (?:t|,?\s(?:at\s)?)
        (?P<hour>\d\d?)(?::?(?P<minute>\d\d))?(?::(?P<second>\d\d)(?:[.,]\d+)?)?
        \s?(?:(?P<half>[ap])\.?m\.?)?
        \s?(?P<zone>z|utc|gmt|[+-]\d\d(?::?\d\d)?)?
    )?
    """,
    re.VERBOSE,
)
_ADVICE = "Write it like 2030-03-01 23:59."


def parse_date(text: str, day_first: bool | None = None) -> datetime:
    """To the second. A bare date is the end of that day, and 23:59 the end of that minute.

    Raises ValueError with a sentence that reads on from the text.
    """
    match = _MOMENT.fullmatch(" ".join(text.lower().split()))
    if match is None or (match["hour"] and not (match["minute"] or match["half"])):
        raise ValueError(f"is not a date. {_ADVICE}")
    year, month, day = _date_parts(match["date"], day_first)
    try:
        if not 1990 <= year <= 2999:
            raise ValueError
        start = date(year, month, day)
        if (match["hour"], match["minute"], match["second"] or "00") == ("24", "00", "00"):
            return datetime.combine(start + timedelta(days=1), time(), _zone(match["zone"]))
        return datetime.combine(start, _time(match), _zone(match["zone"]))
    except ValueError:
        raise ValueError(f"is not a real date and time. {_ADVICE}") from None


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """What the dates of one file, such as 14/03/2030, prove about the others in it."""
    dates = (re.match(r"(\d\d?)[-/](\d\d?)[-/]", text) for text in texts)
    pairs = [(int(found[1]), int(found[2])) for found in dates if found]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def _date_parts(text: str, day_first: bool | None) -> tuple[int, int, int]:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if re.match(r"\d{4}", text):
        return numbers[0], numbers[1], numbers[2]
    year = numbers[-1] + (2000 if numbers[-1] < 100 else 0)
    if word := re.search(r"[a-z]{3,}", text):
        months = (number for number, name in enumerate(_MONTHS, 1) if name.startswith(word[0]))
        return year, next(months, 0), numbers[0]
    first, second = numbers[:2]
    # 30/03/04 and 26-03-27 are how some countries write 4 March 2030 and 27 March 2026.
    if first >= 20 and numbers[-1] <= 31 and (year < 2020 or "-" in text):
        raise ValueError(f"could have the day or the year first. {_ADVICE}")
    if "." in text or first > 12 or first == second or day_first:
        return year, second, first
    if second > 12 or day_first is False:
        return year, first, second
    raise ValueError(f"could have the day or the month first. {_ADVICE}")


def _time(match: re.Match[str]) -> time:
    if match["hour"] is None:
        return time(23, 59, 59)
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    return time(hour, minute, int(match["second"] or (59 if minute == 59 else 0)))


def _zone(text: str | None) -> timezone | None:
    if text is None:
        return None
    if text[0] not in "+-":
        return timezone.utc
    offset = timedelta(hours=int(text[1:3]), minutes=int(text[3:].lstrip(":") or 0))
    return timezone(-offset if text[0] == "-" else offset)


def parse_lms_date(text: str) -> datetime | None:
    """A date and time that an LMS wrote in its user's language, with the month in words."""
    if (moment := date_or_none(text)) or not re.search(r"[^\W\d_]", text):
        return moment
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if len(numbers) < 4 or max(numbers) < 1990 or re.search(r"\d[/-]\d", text):
        return None
    # Here, as it is slow to load and English never needs it.
    import dateparser

    moment = dateparser.parse(text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    if moment is None or not {moment.year, moment.day, moment.minute} <= set(numbers):
        return None
    return moment.replace(second=59) if moment.minute == 59 else moment


def date_or_none(text: str) -> datetime | None:
    try:
        return parse_date(text)
    except ValueError:
        return None
