"""Dates as feeds really write them.

RSS asks for RFC 822 and Atom for ISO 8601, but publishers mix the two, translate them and
invent zones. So there is no list of formats: the time is taken out, and what is left is read as
words and numbers. A date that could mean two things is None; a wrong date is worse than none.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache
from typing import NamedTuple

# Each month in English, German, French, Spanish, Italian, Portuguese, Dutch, the Nordic
# languages, Polish, Czech, Hungarian, Romanian, Turkish, Russian and Greek. A word may be cut
# short, if what is left names one month and is not itself a name.
_MONTHS = """
january januar jänner janvier enero gennaio janeiro januari tammikuuta stycznia ledna január
  ianuarie ocak января январь ιανουαρίου
february februar février fevrier febrero febbraio fevereiro februari helmikuuta lutego února
  február februarie şubat февраля февраль φεβρουαρίου
march märz maerz mrz mar mär mars marzo março maart mrt marts maaliskuuta marca března március
  martie марта μαρτίου μάρ
april avril abril aprile huhtikuuta kwietnia dubna április aprilie nisan апреля апрель απριλίου
may mai mayo maggio maio mei maj toukokuuta maja května május mayıs мая май μαΐου μάι μαϊ
june juni juin junio giugno junho kesäkuuta czerwca června június iunie haziran июня июнь ιουνίου
  ιούν červen
july juli juillet julio luglio julho heinäkuuta lipca července július iulie temmuz июля июль
  ιουλίου ιούλ červenec
august août aout agosto augustus augusti elokuuta sierpnia srpna augusztus ağustos августа
  αυγούστου αύγ
september septembre septiembre settembre setembro syyskuuta września září szeptember septembrie
  eylül сентября сентябрь σεπτεμβρίου
october oktober octobre octubre ottobre outubro lokakuuta października října október octombrie
  ekim октября октябрь οκτωβρίου
november novembre noviembre novembro marraskuuta listopada listopadu noiembrie kasım ноября ноябрь
  νοεμβρίου νοέ
december dezember décembre decembre diciembre dicembre dezembro desember joulukuuta grudnia
  prosince decembrie aralık декабря декабрь δεκεμβρίου
"""
# Croatian uses some Polish and Czech names for other months: listopad is its October, and their November.
_CROATIAN_MONTHS = """siječnja,siječanj veljače,veljača ožujka,ožujak travnja,travanj svibnja,svibanj lipnja,lipanj
    srpnja,srpanj kolovoza rujna,rujan listopada studenoga,studeni prosinca,prosinac"""
_SHARED_MONTHS = {
    "lip": "july",
    "srp": "august",
    **dict.fromkeys(["lis", "list", "listopad", "listopada"], "november"),
}
_ENGLISH_MONTHS = re.findall(r"(?m)^\w+", _MONTHS)
# Hours east of UTC. Names with two common meanings, such as IST and AST, are left out.
_ZONE_NAMES = {
    0: "z ut utc gmt wet etc/gmt etc/utc",
    1: "cet met mez bst west wat",
    2: "cest mest mesz eet sast cat",
    3: "eest msk eat trt",
    5: "pkt",
    7: "ict wib",
    8: "hkt sgt awst pht myt",
    9: "jst kst",
    9.5: "acst",
    10: "aest",
    10.5: "acdt",
    11: "aedt",
    12: "nzst",
    13: "nzdt",
    -2.5: "ndt",
    -3: "adt brt art",
    -3.5: "nst",
    -4: "edt",
    -5: "est cdt",
    -6: "cst mdt",  # RFC 822 gives CST to America
    -7: "mst pdt",
    -8: "pst akdt",
    -9: "akst",
    -10: "hst",
}
_ZONES = {name: hours for hours, names in _ZONE_NAMES.items() for name in names.split()}
_US_ZONES = {"et": -5, "ct": -6, "mt": -7, "pt": -8}  # an hour less in summer
_FILLERS = frozenset(
    """t at on of st nd rd th er de del a à as às um om kl klo alle ore las uhr h г года в feira
    년 월 일 年 月 日 mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday
    sunday""".split()
)
_NOT_WEEKDAYS = frozenset("ist ast am pm 上午 下午 午前 午後 오전 오후".split())
_TIME = re.compile(
    r"""(?<![0-9:+]) (?<![0-9][0-9]-[0-9][0-9]-)        # not an offset, as in 2026-03-04-05:00
    ([0-9][0-9]? : [0-9][0-9])                          # hours and minutes,
    (?: : ([0-9][0-9] (?:[.,][0-9]+|)) | ) (?![0-9:])   # perhaps seconds,
    (?: \s* ([ap]) \.? m\b \.? | )                      # and perhaps am or pm
    """,
    re.VERBOSE,
)
_TIME_WITHOUT_COLON = re.compile(
    r"""\b(\d\d?) (?: h(\d\d)\b | \.(\d\d)(?=\s+uhr) )                        # 10h30, 10.30 Uhr
    | (?<![\w:./-]) (1[0-2]|0?[1-9]) (?:\.(\d\d))? (?=\s*[ap]\.?m\b)         # 1 a.m., 8.30pm
    | \b(?:12\s)? (?:noon|midnight)\b""",
    re.VERBOSE,
)
_OFFSET = re.compile(r"(?:gmt|utc?)? ?([+-])(\d\d?)(?::?([0-5]\d))?(?![\d:])(?: ?\(.*\)| [a-z]{3,4}$)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t(\d\d)(\d\d)(\d\d)?|\b)")
_FULL_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|2[01])\d\d(?!\d)")
_LONGEST_DATE = 100  # characters; far more than any real date, and it bounds the caches
_PAST_MIDNIGHT = timedelta(hours=24, seconds=1)  # 24:00 is still a time
# Cells that differ only in their digits have one shape, which is worked out once: "$9,999.99".
TO_SHAPE = str.maketrans("012345678", "999999999")
_LAST_OFFSET = re.compile(r"(?:[+-]\d\d:\d\d| [+-]\d{4})$")
_UNCLEAR_ZONE = re.compile(r" ?(?:at|[a-gi-y])")
_DATE_TOKEN = re.compile(r"[0-9]+|[^\W\d_]+(?:/[a-z]+)?")


def _month_numbers() -> dict[str, int]:
    """Map each month's name, and each start of one, to its number. A start that two months share gets 0."""
    names = [line.split() for line in _MONTHS.replace("\n  ", " ").strip().split("\n")]
    months: dict[str, int] = {}
    for number, words in enumerate(names, 1):
        for start in {word[:length] for word in words for length in range(3, len(word) + 1)}:
            months[start] = 0 if start in months else number
    whole = {word: number for number, words in enumerate(names, 1) for word in words}
    return {**months, **whole}


_MONTH_NUMBERS = _month_numbers()


class _Day(NamedTuple):
    """All of a date but its time. `start` is its midnight in UTC, which may fall on another day."""

    written: date
    start: datetime
    has_zone: bool


def parse_date(text: str | None) -> datetime | date | None:
    """A `datetime` in UTC, or a `date` where the text has no time. No zone means UTC.

    None if it is no date, or could be two, as 03/04/2026 could.

    >>> ss.parse_date("3. März 2026"), ss.parse_date("Tue, 3 Mar 2026 10:30 +0100").hour
    (datetime.date(2026, 3, 3), 9)
    """
    moment, bare_day = _read_date(text)
    return bare_day or moment


def read_moment(text: str | None) -> datetime | None:
    """Read a feed's date as a moment in UTC. No time means midnight."""
    return _read_date(text)[0]


def read_whole_date(text: str, is_day_first: bool) -> datetime | date | None:
    """Read a cell that has a day, a month, a full year and no other words, or return None.

    Nothing is made up, so a time with no zone stays without one.
    """
    if len(text) > _LONGEST_DATE:
        return None
    try:
        before, time, after = _split_at_time(text.lower())
        day = _whole_day(before, after, time is not None, is_day_first)
        return day + time if day and time else day
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=50_000)
def _whole_day(before: str, after: str, has_time: bool, is_day_first: bool) -> datetime | date | None:
    text = f"{before} {after}"
    if not _FULL_YEAR.search(text) or not _has_whole_shape(text.translate(TO_SHAPE)):
        return None
    day = _read_day(before, after, has_time, is_day_first)
    if day.has_zone:
        return day.start if has_time else None
    return day.start.replace(tzinfo=None) if has_time else day.written


@lru_cache(maxsize=1000)
def _has_whole_shape(shape: str) -> bool:
    """Whether a text, with its digits as 9, has a day, a month and a four-digit year."""
    first_word = re.match(r"[^\W\d]*", shape)
    if first_word and first_word[0] and not is_month(first_word[0]) and first_word[0] not in _FILLERS:
        return False
    has_month_name = any(map(is_month, re.findall(r"[^\W\d]{3,}", shape)))
    lengths = [len(number) for number in re.findall("9+", shape)[: 2 if has_month_name else 3]]
    is_whole = len(lengths) + has_month_name == 3 and lengths.count(4) == 1 and max(lengths) == 4
    return is_whole and (has_month_name or bool(re.search(r"\d ?([-/.]) ?\d\d? ?\1 ?\d|[年년]", shape)))


def is_month(word: str) -> bool:
    return bool(_MONTH_NUMBERS.get(word.lower().rstrip(".")))


def with_english_months(languages: Collection[str]) -> Callable[[str], str] | None:
    """Return a function that translates the month names which depend on the language, or None if none do."""
    bases = {language[:2].lower() for language in languages}
    if bases == {"hr"}:
        months = {
            word[:length]: english
            for english, words in zip(_ENGLISH_MONTHS, _CROATIAN_MONTHS.split())
            for word in words.split(",")
            for length in range(3, len(word) + 1)
        }
    elif bases and bases <= {"pl", "cs"}:
        months = _SHARED_MONTHS
    else:
        return None
    return lambda text: _DATE_TOKEN.sub(lambda word: months.get(word[0].lower(), word[0]), text)


def _read_date(text: str | None) -> tuple[datetime | None, date | None]:
    """Return the moment in UTC, and also the day as written if the text has no time."""
    if not text or len(text) > _LONGEST_DATE:
        return None, None
    text = text.lower().strip()
    if text[:8].isdigit() and (compact := _COMPACT.match(text)):
        clock = " " + ":".join(filter(None, compact.groups()[3:]))
        text = "-".join(compact.groups()[:3]) + clock + text[compact.end() :]
    try:
        before, time, after = _split_at_time(text)
        day = _read_day(before, after, time is not None, None)
        return (day.start, day.written) if time is None else (day.start + time, None)
    except (ValueError, OverflowError):
        return None, None


def _split_at_time(text: str) -> tuple[str, timedelta | None, str]:
    """Return the text before the time of day, that time, and the text after it.

    Among many dates few are the same, but their parts are. So each part is read once, and cached.
    """
    if not text.isascii():
        text = text.replace("\u2212", "-")
    time = _TIME.search(text, text.index(":") - 2) if ":" in text else None  # the hour is just before it
    # What was found may be the offset in "8pm -05:00". A text with no letters has no other kind of time.
    if (time is None or " -" in text) and text.islower():
        text, count = _TIME_WITHOUT_COLON.subn(_with_colon, text, count=1)
        time = _TIME.search(text) if count else time
    if time is None:
        return text, None, ""
    clock, seconds, half = time.groups()
    since_midnight = _read_clock(clock, half) + _read_seconds(seconds)
    if since_midnight >= _PAST_MIDNIGHT:
        raise ValueError("not a time")
    return text[: time.start()], since_midnight, text[time.end() :]


def _with_colon(time: re.Match[str]) -> str:
    if not time.lastindex:
        return "12:00" if time[0].endswith("noon") else "0:00"
    return f"{time[1] or time[4]}:{time[2] or time[3] or time[5] or '00'}"


@lru_cache(maxsize=5000)
def _read_clock(clock: str, half: str | None) -> timedelta:
    """Read "10:30", with the "a" or "p" of am or pm."""
    hour, minute = map(int, clock.split(":"))
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    if minute > 59:
        raise ValueError("not a time")
    return timedelta(0, hour * 3600 + minute * 60)


@lru_cache(maxsize=1000)
def _read_seconds(seconds: str | None) -> timedelta:
    """Read "07" or "07.25"."""
    whole, fraction = (int(seconds[:2]), seconds[3:9]) if seconds else (0, "")
    if whole > 60:  # 60 is a leap second
        raise ValueError("not a time")
    return timedelta(0, min(whole, 59), int(fraction.ljust(6, "0")))


@lru_cache(maxsize=10_000)
def _read_day(before: str, after: str, has_time: bool, is_day_first: bool | None) -> _Day:
    """Read the day and the zone from the text on each side of the time. Raises ValueError if they make no date."""
    text = " ".join(f"{before}\0{after}".split())
    if "[" in text:  # "[Europe/Paris]" only names the offset before it
        text = re.sub(r"(?<=[+-]\d\d:\d\d)\[.*\](?=\0?$)", "", text)
    before, _, after = text.rpartition("\0")
    if not has_time:
        before = before.rstrip()
        if last := _LAST_OFFSET.search(before):
            before, after = before[: last.start()], last[0]
    if _UNCLEAR_ZONE.fullmatch(after):  # "at" is no filler here
        raise ValueError("an unknown zone")
    hours: float | None = None
    if not before.strip() and (day := re.match(r"\W*\d{4}-\d\d-\d\d", after)):  # the time came first
        before, after = day[0].strip(), after[day.end() :]
    if offset := _OFFSET.search(after):
        if int(offset[2]) > 14:
            raise ValueError("no zone is so far from UTC")
        hours = int(offset[1] + "1") * (int(offset[2]) + int(offset[3] or 0) / 60)
        after = after[: offset.start()] + " " + after[offset.end() :]

    numbers, month, zone = _sort_tokens(before + " " + after)
    moment = datetime(*_calendar_day(numbers, month, before, is_day_first), tzinfo=timezone.utc)
    if hours is None:
        hours = _US_ZONES[zone] + _is_us_summer(moment) if zone in _US_ZONES else _ZONES.get(zone, 0)
    return _Day(moment.date(), moment - timedelta(hours=hours), bool(offset or zone))


def _sort_tokens(text: str) -> tuple[list[str], int, str]:
    """Return a date's numbers, its month if that is named, and its zone if that is."""
    numbers, month, zone = [], 0, ""
    for index, token in enumerate(_DATE_TOKEN.findall(text)):
        if token[0].isdigit():
            numbers.append(token)
        elif (index or len(token) > 2) and not zone and (token in _ZONES or token in _US_ZONES):
            zone = token
        elif token in _FILLERS:
            continue
        elif _MONTH_NUMBERS.get(token) and (not month or len(numbers) < 2):
            if token in _SHARED_MONTHS and re.search(r"\d\.(?!\d)", text):
                raise ValueError("a dot after the day or the year is how Croatian writes a date")
            month = _MONTH_NUMBERS[token]  # the later of two: "mar" is also Tuesday in Spanish
        elif index or token in _NOT_WEEKDAYS:  # the first word may be a weekday in any language
            raise ValueError("an unknown word")
    return numbers, month, zone


def _calendar_day(numbers: list[str], month: int, text: str, day_first: bool | None) -> tuple[int, int, int]:
    """Decide which numbers are the year, the month and the day."""
    if month and len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
    elif month and len(numbers) == 1 and len(numbers[0]) == 4:
        day, year = "1", numbers[0]
    elif 1 <= len(numbers) <= 3 and len(numbers[0]) == 4:
        if len(numbers) < 3 and not re.fullmatch(r"\d{4}(?:-\d\d)?", text):
            raise ValueError("a part is missing")
        year, written_month, day = [*numbers, "1", "1"][:3]
        month = int(written_month)
    elif len(numbers) == 3 and len(numbers[2]) == 4:
        first, second = int(numbers[0]), int(numbers[1])
        if day_first is None:
            day_first = _is_day_first(first, second, text)
        day, month, year = (numbers[0], second, numbers[2]) if day_first else (numbers[1], first, numbers[2])
    else:
        raise ValueError("not a date")
    if len(year) not in (2, 4):
        raise ValueError("not a year")
    century = 0 if len(year) == 4 else 2000 if int(year) < 50 else 1900  # RFC 5322, obs-year
    return century + int(year), month, int(day)


def _is_day_first(first: int, second: int, text: str) -> bool:
    """Tell the order from the date itself. One that is written with points, as 3.4.2026, has its day first."""
    if first > 12 or first == second or re.search(r"\d\. ?\d\d?\. ?\d", text):
        return True
    if second <= 12:
        raise ValueError("03/04 is March in America and April elsewhere")
    return False


def _is_us_summer(day: datetime) -> bool:
    """Whether the US is on summer time: from March's second Sunday to November's first, but shorter before 2007."""
    sunday = day - timedelta(days=(day.weekday() + 1) % 7)
    start, end = ((3, 8), (11, 1)) if day.year >= 2007 else ((4, 1), (10, 25))
    return start <= (sunday.month, sunday.day) < end
