"""robots.txt, by RFC 9309.

`urllib.robotparser` has no wildcards and takes the first match on most Pythons, and ranks
matches wrongly on the newest. This keeps its interface and replaces its reading and matching.
https://www.rfc-editor.org/rfc/rfc9309
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.robotparser import RequestRate, RobotFileParser

from ..encoding.charset import decode
from ..errors import ScrapeError
from ..limits import MAX_ROBOTS_BYTES
from ..url.resolve import absolute, is_web, split_url
from .matching import RuleLine, RuleSet

if TYPE_CHECKING:
    from ..net.request import Call
    from ..net.session import Session

_FIELDS = {
    **dict.fromkeys(["user-agent", "useragent", "user agent"], "user-agent"),
    **dict.fromkeys(["disallow", "dissallow", "dissalow", "disalow", "diasllow"], "disallow"),
    **dict.fromkeys(["sitemap", "site-map"], "sitemap"),
    **{name: name for name in ("allow", "crawl-delay", "request-rate")},
}
_PRODUCT_TOKEN = re.compile(r"[\w.-]*\w|\*(?!\S)", re.ASCII)


class Rule(NamedTuple):
    """An Allow or Disallow line."""

    allows: bool
    pattern: str
    line: int

    def __str__(self) -> str:
        return f"line {self.line}: {'Allow' if self.allows else 'Disallow'}: {self.pattern}"


class Verdict(NamedTuple):
    """`rule` is the one that decided, if any did; `reason` says so in words."""

    allowed: bool
    rule: Rule | None
    reason: str


@dataclass
class _Pace:
    """What is asked of the agents in one unbroken run of User-agent lines."""

    delay: float | None = None
    rate: RequestRate | None = None

    def read(self, field: str, value: str) -> None:
        """Neither field is in the RFC, but sites use them: "0.5", or "3/1m"."""
        if field == "crawl-delay" and (delay := re.match(r"[0-9]*[.,]?[0-9]+", value)):
            self.delay = float(delay[0].replace(",", "."))
        elif rate := re.match(r"([1-9][0-9]{0,8}) */ *([0-9]{1,9}) *([mhd]?)", value):
            seconds = int(rate[2]) * {"": 1, "m": 60, "h": 3600, "d": 86400}[rate[3]]
            self.rate = RequestRate(int(rate[1]), seconds)


class Robots(RobotFileParser):
    """The rules of one robots.txt. `agent` is a crawler's name or its whole User-Agent.

    >>> ss.Robots("User-agent: *\\nDisallow: /staff/").can_fetch("stdscrape", "/staff/rota")
    False
    """

    def __init__(self, content: str | bytes = "") -> None:
        super().__init__()
        self.problem: str | None = None  # why the file could not be fetched; all is then forbidden
        self._read(content)

    @classmethod
    def fetch(cls, url: str, *, session: Session | None = None) -> Robots:
        """Fetch the robots.txt of the site that `url` is on."""
        from ..net.session import Session

        with nullcontext(session) if session else Session() as client:
            return cls.from_call(client, client._prepare("GET", url))

    @classmethod
    def from_call(cls, session: Session, call: Call) -> Robots:
        """RFC 9309, "Access Results": no file allows all, but no answer forbids all."""
        call.url = split_url(call.url).origin + "/robots.txt"
        call.max_bytes, call.truncates = MAX_ROBOTS_BYTES, True
        robots = cls()
        try:
            response = session._send(call, check=False)
        except ScrapeError as error:
            robots.problem = str(error)
        else:
            if response.status_code in (407, 429) or response.status_code >= 500:
                robots.problem = f"{call.url}: HTTP {response.status_code} {response.reason}"
            elif response.status_code < 300:
                robots._read(response.content)
        robots.set_url(call.url)
        return robots

    def read(self) -> None:
        vars(self).update(vars(self.fetch(self.url)))  # type: ignore[attr-defined]

    def parse(self, lines: Iterable[str]) -> None:
        self._read("\n".join(line.rstrip("\r\n") for line in lines))

    def can_fetch(self, useragent: str, url: str) -> bool:
        lines = self._matching(useragent, url)
        return not self.problem and (not lines or lines[0][0])

    def verdict(self, agent: str, url: str) -> Verdict:
        """Whether a URL may be fetched, and why."""
        if self.problem:
            return Verdict(False, None, f"robots.txt could not be read, which forbids all ({self.problem})")
        rules = self.matching_rules(agent, url)
        if not rules:
            return Verdict(True, None, "no rule matches")
        return Verdict(rules[0].allows, rules[0], str(rules[0]))

    def matching_rules(self, agent: str, url: str) -> list[Rule]:
        """Every rule that matches, the winner first."""
        return [Rule(*line) for line in self._matching(agent, url)]

    def group_name(self, agent: str) -> str | None:
        """The User-agent whose rules apply: the crawler's own, or else "*"."""
        # In "Mozilla/5.0 (compatible; FooBot/1.0)" the crawler's name comes later.
        names = re.findall(r"(?:^|compatible; *)\s*([\w.-]+)", agent.lower())
        return next((name for name in [*names[::-1], "*"] if name in self._groups), None)

    def crawl_delay(self, useragent: str) -> float | None:  # type: ignore[override]
        return next((pace.delay for pace in self._paces_for(useragent) if pace.delay is not None), None)

    def request_rate(self, useragent: str) -> RequestRate | None:
        return next((pace.rate for pace in self._paces_for(useragent) if pace.rate), None)

    def delay(self, agent: str) -> float:
        """The seconds that the site asks for between requests, in either way."""
        rate = self.request_rate(agent)
        return max(self.crawl_delay(agent) or 0.0, rate.seconds / rate.requests if rate else 0.0)

    def site_maps(self) -> list[str] | None:
        urls = (url if is_web(url) else absolute(self.url or None, url) for url in self._sitemaps)  # type: ignore[attr-defined]
        return list(dict.fromkeys(filter(None, urls))) or None

    def __str__(self) -> str:
        return self._text

    def _read(self, content: str | bytes) -> None:
        self.modified()
        self._text = _robots_text(content)
        self._groups: dict[str, list[list[RuleLine]]] = {}  # by agent; an agent's groups merge
        self._paces: dict[str, list[_Pace]] = {}
        self._sitemaps: list[str] = []
        self._rule_sets: dict[str, RuleSet] = {}
        agents: set[str] = set()
        rules: list[RuleLine] = []
        pace, field = _Pace(), None
        for number, line in enumerate(self._text.split("\n"), 1):
            key, _, value = (line.partition("#")[0] if "#" in line else line).partition(":")
            if not key.strip():
                continue
            field_above, field = field, _field_named(key)
            if field is None:
                if value or len(words := key.split()) != 2:
                    continue
                field, value = _field_named(words[0]), words[1]  # the colon was forgotten
            value = value.strip(" \t")
            if field == "disallow" or field == "allow":
                rules.append((field == "allow", value, number))
            elif field == "user-agent":
                if rules:  # only a rule ends the list of agents; a blank line does not
                    agents, rules = set(), []
                if field_above != "user-agent":  # but a delay is for those named just above it
                    pace = _Pace()
                if token := _PRODUCT_TOKEN.match(value.lower()):
                    self._paces.setdefault(token[0], []).append(pace)
                    if token[0] not in agents:
                        agents.add(token[0])
                        self._groups.setdefault(token[0], []).append(rules)
            elif field == "sitemap":
                self._sitemaps.append(value)
            elif field:
                pace.read(field, value)

    def _paces_for(self, agent: str) -> list[_Pace]:
        """The last in the file comes first, as it overrules the others."""
        return self._paces.get(self.group_name(agent) or "", [])[::-1]

    def _matching(self, agent: str, url: str) -> list[RuleLine]:
        if agent not in self._rule_sets:  # a file has many groups, and a crawler needs only its own
            groups = self._groups.get(self.group_name(agent) or "", [])
            self._rule_sets[agent] = RuleSet(line for group in groups for line in group)
        return self._rule_sets[agent].matching(url)


@lru_cache(maxsize=256)
def _field_named(key: str) -> str | None:
    return _FIELDS.get(key.strip().lower())


def _robots_text(content: str | bytes) -> str:
    is_cut = len(content) > MAX_ROBOTS_BYTES
    content = content[:MAX_ROBOTS_BYTES]
    if isinstance(content, bytes):
        if content[:2] in (b"\xff\xfe", b"\xfe\xff"):
            content = decode(content).text
        else:  # RFC 9309 says UTF-8. Other bytes are kept, to match a URL that has the same.
            content = re.sub(rb"^\xef(?:\xbb\xbf?)?", b"", content).decode("utf-8", "surrogateescape")
    text = content.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text.rpartition("\n")[0] if is_cut else text  # half a rule would say something else
