"""Tell a page that came with status 200 from the login form or apology that came in its place.

Some say what they are. The words count only in a heading or on a short page: an article may well
say "try again later". Others show it only by being empty, and the same at several URLs.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..net.login import is_login_url
from ..url.resolve import split_url
from .page import Page

PROMISED_AND_EMPTY = "empty: it has no rows, though the page before it links to it"
SAME_EMPTY_PAGE = (
    "empty: several URLs gave this same page, with nothing on it; the site may be down or blocking"
)
_LOGIN_WORDS = (
    r"(?i)\b(?:(?:log|sign)(?:ged|ed)?[ _-]?(?:in|on)|session (?:has )?expired|authenticat\w+|anmeld\w+|einloggen"
    r"|connexion|se connecter|iniciar[ -]sesi[oó]n|entrar|accedi|inloggen|logowanie|вход|войти)\b|ログイン|登录|로그인"
)
_ACCOUNT_WORDS = (
    r"(?i)account|member|user|admin|profile|regist|sign[_-]?up|join|portal|passw"
    r"|(?:log|sign)[_-]?out|checkout|\bmy\b|konto|compte"
)
_APOLOGIES = (
    "try again later|try again in|back soon|back shortly|be right back|for maintenance|under maintenance"
    "|scheduled maintenance|undergoing maintenance|temporarily unavailable|service unavailable|temporarily down"
    "|something went wrong|an error occurred|too many requests|rate limit exceeded|access denied"
    "|checking your browser|just a moment|verify you are human|please log in|please sign in|login required"
    "|session expired|session has expired|wartungsarbeiten|en maintenance|en mantenimiento|in manutenzione"
).split("|")
NO_RESULTS = r"""(?ix)
    \bno[ ](?:\w+[ ]){0,2}(?:results?|items|products|matches|records|entries|posts|rows|data|found)\b
  | \b0[ ]results | \bno[ ]more\b | nothing[ ](?:found|more|match|to[ ]show) | (?:not|n.t)[ ]find[ ]any
  | end[ ]of[ ](?:the[ ])?(?:list|results) | out[ ]of[ ]range | invalid[ _]page
  | \bkeine[ ](?:ergebnisse|treffer|produkte) | \baucun[ ](?:résultat|produit) | \bsin[ ]resultados"""


def is_login_page(page: Page) -> bool:
    """Whether logging in is what the page is for. Many pages just have a box for it."""
    if not page.is_html or not re.search(rb"type\s*=\s*\W?password", page.lower_source):
        return False
    document = page.document
    fields = document.select("input[type=password i]")
    text = document.text
    if not fields or len(text) > 3000:
        return False
    around = text.replace((fields[0].closest("form") or fields[0]).text, "", 1).strip()
    heading, title = document.find("h1"), document.find("title")
    lead = f"{title.text if title else ''} {heading.text if heading else around[:60]}"
    return not around or bool(re.search(_LOGIN_WORDS, lead))


def is_place_for_login(url: str) -> bool:
    """Whether a login form is to be expected here: at /account, but not at /account/orders/7."""
    parts = split_url(url)
    end = parts.path.rstrip("/").rpartition("/")[2] + parts.query
    return is_login_url(url) or bool(re.search(_LOGIN_WORDS, end) or re.search(_ACCOUNT_WORDS, end))


def says_no_results(page: Page) -> bool:
    return page.is_html and bool(re.search(NO_RESULTS, page.document.text))


def apology(page: Page) -> str | None:
    """The words by which a page seems to say that the site is down, busy or closed to us."""
    if not page.is_html:
        return None
    said = _headings(page)
    if len(page.response.content) < 10_000 and len(text := page.document.text) < 500:
        said += " " + text
    said = said.lower()
    words = next((words for words in _APOLOGIES if words in said), None)
    return None if words is None or is_place_for_login(page.url) else words


def is_only_apology(page: Page, words: str) -> bool:
    """Whether the page is little more than these words, so that there can be no doubt."""
    text = page.document.text
    return len(text) < 200 and words in _headings(page).lower()


def _headings(page: Page) -> str:
    """The title and the first heading, or else the first words."""
    heading, title = page.document.find("h1"), page.document.find("title")
    return f"{title.text if title else ''} {heading.text if heading else page.document.text[:50]}"


def has_values(records: list[Any], page: Page) -> bool:
    """Whether any of a page's records found something. The page's own URL does not count."""
    for record in records:
        if not isinstance(record, Mapping):
            return True
        values = [value for value in record.values() if not (isinstance(value, str) and value == page.url)]
        empty = [value for value in values if value is None or (isinstance(value, (str, list)) and not value)]
        if not empty or len(empty) < len(values):
            return True
    return False


class EmptyPages:
    """The pages of a run that gave it nothing. One such page is ordinary. One and the same at
    several URLs is an error page that came with status 200."""

    def __init__(self, queries_count: bool = False) -> None:
        self._queries_count = queries_count  # as they do in URLs that a person lists
        self._urls: dict[str, list[str]] = {}  # by fingerprint
        self._wanted: set[str] = set()  # fingerprints of pages that something was expected of
        self._useful: set[str] = set()  # fingerprints that gave something at another URL
        self._queried: set[str] = set()  # paths at which some query gave something

    def add(self, url: str, fingerprint: str, is_wanted: bool = True) -> None:
        self._urls.setdefault(fingerprint, []).append(url)
        if is_wanted:
            self._wanted.add(fingerprint)

    def add_useful(self, url: str, fingerprint: str | None) -> None:
        if fingerprint:
            self._useful.add(fingerprint)
        if "?" in url:
            self._queried.add(url.partition("?")[0])

    def failed(self) -> list[str]:
        failed = []
        for fingerprint, urls in self._urls.items():
            # A healthy site has a few equal pages that nobody asked for: /cart and /wishlist.
            several = 2 if fingerprint in self._wanted else 4
            if fingerprint not in self._useful and len(set(map(self._place, urls))) >= several:
                failed += urls
        return failed

    def _place(self, url: str) -> str:
        """/about, /about/index.html and /about?from=menu are one place. /item?id=1 and
        /item?id=2 are two, where the query is known to choose the page."""
        path, _, query = url.partition("?")
        place = re.sub(r"^https?://(?:www\.)?|/(?:index\.\w+)?$|\.html?$", "", path.lower())
        return f"{place}?{query}" if path in self._queried or self._queries_count else place
