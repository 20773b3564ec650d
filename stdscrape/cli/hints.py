"""Why a page has no list or no article: what stands in its place, where the page gives evidence."""

import re

from ..extract.hints import content_elsewhere
from ..tree.nodes import Document

_SHORT_PAGE = 3000  # characters. Longer pages have a login box or a cookie banner beside their content.
_ASKS_FOR_LOGIN = r"(?i)\b(?:(?:log|sign) ?in|subscribe) to (?:continue|read|see|view)|login required"
_ABOUT_CONSENT = r"(?i)cookie|consent|einwillig|zustimm|toestemming|before you continue"
_AGREES = r"(?i)accept|agree|allow|akzept|zustimm|einverstanden|acept|accett|aceit|akkoord"


def likely_cause(document: Document) -> str:
    """Words to follow "no list on this page; ", or "" if there is no evidence."""
    causes = []
    if len(text := document.text) < _SHORT_PAGE:
        buttons = (button.text or button.get("value", "") for button in document.select("button, input, a"))
        if document.select("input[type=password i]") or re.search(_ASKS_FOR_LOGIN, text):
            causes.append(
                "it asks for a login: log in with `submit --cookies FILE`, and give that --cookies here"
            )
        elif re.search(_ABOUT_CONSENT, text) and any(re.search(_AGREES, words) for words in buttons):
            causes.append("it asks for consent: agree in a browser, and give its cookies with --cookies FILE")
    return "; ".join([*causes, *content_elsewhere(document)])
