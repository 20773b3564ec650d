"""Tell from URLs alone that a request was redirected to a login.

A site whose login has expired seldom answers 401. It redirects to its login page, which comes
with status 200 and would pass for the page that was asked for.
"""

from __future__ import annotations

import re

from .resolve import URL, absolute, is_web, split_url

_LOGIN_HOST = re.compile(r"(login|logon|signin|signon|sso|auth|idp|adfs|accounts)\d*\.[^.]+\.")
_LOGIN_WORD = re.compile(
    r"(wp-|user[_-]?)?(log|sign)[_-]?(in|on)|sso|o?auth|oauth2|authori[sz]e|authenticate|saml2?"
)
_PAGE_EXTENSION = re.compile(r"\.(php|aspx?|jsp|jsf|do|action|cgi|pl|cfm|[sx]?html?)$")
# Below these, "auth" or "login" is a subject that is written about.
_DOCUMENT_FOLDERS = frozenset(
    "doc docs documentation guide guides manual reference blog wiki tag tags tagged topic topics category".split()
)
LOGIN_WORDS = (
    r"(?i)\b(?:(?:log|sign)(?:ged|ed)?[ _-]?(?:in|on)|session (?:has )?expired|authenticat\w+|anmeld\w+|einloggen"
    r"|connexion|se connecter|iniciar[ -]sesi[oó]n|entrar|accedi|inloggen|logowanie|вход|войти)\b|ログイン|登录|로그인"
)
_ACCOUNT_WORDS = (
    r"(?i)account|member|user|admin|profile|regist|sign[_-]?up|join|portal|passw"
    r"|(?:log|sign)[_-]?out|checkout|\bmy\b|konto|compte"
)


def leads_to_login(asked: str, landed: str) -> bool:
    """Whether a request for one URL ended at a login page that it did not ask for."""
    return asked != landed and is_login_url(landed) and not is_login_url(asked)


def is_login_url(url: str) -> bool:
    """Whether a URL's host, path or query is that of a login page."""
    resolved = absolute(None, url)
    if not resolved or not is_web(resolved):
        return False
    parts = split_url(resolved)
    return bool(_LOGIN_HOST.match(parts.host)) or _has_login_path(parts) or _has_login_query(parts)


def is_logout_url(url: str) -> bool:
    return bool(re.search(r"(?i)[/=:](?:user)?(?:log|sign)[-_]?(?:out|off)(?:\.\w+|/)?(?:[?&]|$)", url))


def is_place_for_login(url: str) -> bool:
    """Whether a login form is to be expected here: at /account, but not at /account/orders/7."""
    path, _, query = url.partition("?")
    end = path.split("/", 3)[-1].rstrip("/").rpartition("/")[2] + "?" + query
    return is_login_url(url) or bool(re.search(LOGIN_WORDS, end) or re.search(_ACCOUNT_WORDS, end))


def _has_login_path(url: URL) -> bool:
    segments = [segment.partition(";")[0] for segment in url.path.lower().split("/") if segment]
    if not segments or _DOCUMENT_FOLDERS.intersection(segments[:-1]):
        return False
    name = _PAGE_EXTENSION.sub("", segments[-1])
    if _LOGIN_WORD.fullmatch(name) or segments[-2:] in (["session", "new"], ["sessions", "new"]):
        return True
    # /sso/start and /login/index.php are steps of a login; /auth/tokens.html is a document.
    is_document = name != "index" and re.search(r"\.(?!php|asp|jsp)\w+$", segments[-1])
    return not is_document and any(map(_LOGIN_WORD.fullmatch, segments[:-1]))


def _has_login_query(url: URL) -> bool:
    pairs = (pair.partition("=") for pair in url.query[1:].lower().split("&"))
    query = {name: value for name, _, value in pairs}
    is_oauth = "redirect_uri" in query and "client_id" in query  # RFC 6749, "Authorization Request"
    actions = (query.get(name, "") for name in ("action", "do", "mode"))
    return is_oauth or "samlrequest" in query or any(map(_LOGIN_WORD.fullmatch, actions))
