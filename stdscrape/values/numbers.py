"""Numbers and prices as sites write them: 1,234.50 and 1.234,50, (45), 12 %, $1.2M, $19⁹⁹.

There is no table of locales or currencies. A number's marks show its convention, and a currency
is known by Unicode's category for its sign, or by being the short word beside the amount.
"""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(RAISED_DIGITS + "⁻", "0123456789-")
_SPACES = " \xa0\u202f\u2009"
_MINUS = "-−–‒－‐‑﹣"
_ARABIC_MARKS = str.maketrans("٫٬", ".,")
# A space joins only a group of three, so that "3 for 20 25" is not one number.
_DIGITS = re.compile(
    rf"(?:\d+|(?<![^\W\d])(?=[.,]\d))(?:[.,'’]\d+|[{_SPACES}]\d\d\d(?!\d))*(?:[eE][-+−]?\d{{1,3}}\b)?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(\D)(?:\d{3}\1)*\d{3}|[1-9]\d?,(?:\d\d,)+\d{3}")  # the second is India's
_SCALE_WORDS = {
    3: "k thousand",
    4: "万",
    5: "lakh lakhs",
    6: "m mn mio mln million millions millionen",
    7: "crore crores",
    8: "亿 億",
    9: "b bn mrd mld billion milliarden",
    12: "trillion",
}
_SCALES = {word: power for power, words in _SCALE_WORDS.items() for word in words.split()}
_SCALE = re.compile(rf"(?!m\.)\s?(?:[万亿億](?![万亿億])|(?i:{'|'.join(_SCALES)})(?![^\W\d]|[²³/&]))")
_SMALL_WORDS = (
    "à ab and at da de ea for für in now nur od of off on or per por pro to von was от до за".split()
)
_SURE_CURRENCY = r"[$¢-¥₠-₿円元]|^(?:USD|EUR|GBP|CHF|zł|kr\.?|Kč|руб\.?)$"
_LONGEST = 100  # characters in a number; Python would take long over thousands of digits


class Price(NamedTuple):
    """An amount, and its currency as written, or None."""

    amount: Decimal
    currency: str | None


class Written(NamedTuple):
    """A number in a text, taken apart. `start` and `end` are the place of its digits."""

    before: str  # the text on each side, less the number's own signs
    after: str
    digits: str  # with their marks
    start: int
    end: int
    is_negative: bool
    power: int  # of ten: 6 for $1.2M
    raised: str  # the digits of ⁹⁹


def parse_number(text: str, *, decimal: str | None = None) -> Decimal | None:
    """The one number in a text, or None if it has none or several. "45%" is 45.

    `decimal` is "." or ",". Without it the marks decide; 1,234 is then 1234, and 1.234 is below 2.

    >>> ss.parse_number("1.234,50 kg"), ss.parse_number("(1,200)"), ss.parse_number("3-1")
    (Decimal('1234.50'), Decimal('-1200'), None)
    """
    check_decimal(decimal)
    text = (text or "").translate(_ARABIC_MARKS)
    found = list(_DIGITS.finditer(text))
    return _first_reading(_take_apart(found[0]), decimal or ".,") if len(found) == 1 else None


def parse_price(text: str, *, decimal: str | None = None) -> Price | None:
    """The first price in a text, or None. An amount with a currency beats one without.

    `decimal` is "." or ",". Without it the marks decide; 1,234 and 1.234 are then both 1234.

    >>> ss.parse_price("2 for only 1.299,00 zł")
    Price(amount=Decimal('1299.00'), currency='zł')
    """
    check_decimal(decimal)
    text = " ".join((text or "").translate(_ARABIC_MARKS).split())
    # Shops set the cents apart, which leaves "130, 38 zł" or "19€99".
    text = re.sub(r"(?<=\d)\s*([.,])\s+(?=\d\d\b)|(?<=\d)\s+([.,])(?=\d\d\b)", r"\1\2", text)
    text = re.sub(r"(?<![\d.,])(\d+) ?([€$£]) ?(\d\d)\b(?![.,]?\d| ?[€$£%])", r"\1.\3 \2", text)
    best: tuple[int, Price] | None = None
    for written in map(_take_apart, _DIGITS.finditer(text)):
        has_thousands = re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", written.digits) and not written.power
        amount = _first_reading(written, decimal or (",." if has_thousands else ".,"))
        if amount is None or written.after.startswith("%"):
            continue
        sureness, currency = _currency(written)
        # A short word alone may be "5 pcs".
        is_money = sureness > 1 or re.search(r"[.,]\d\d$", written.digits)
        if best is None or (is_money and sureness > best[0]):
            best = sureness, Price(amount, currency)
        if sureness == 3:
            break
    return best[1] if best else None


def is_sum(text: str) -> bool:
    """Whether it is surely money. `parse_price` takes any word beside the number for its currency."""
    price = parse_price(text)
    return bool(price and re.search(_SURE_CURRENCY, price.currency or ""))


def check_decimal(decimal: str | None) -> None:
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal is "." or ",", not {decimal!r}')


def find_number(text: str) -> Written | None:
    """The first number in a text."""
    digits = _DIGITS.search(text)
    return _take_apart(digits) if digits else None


def _take_apart(digits: re.Match[str]) -> Written:
    """Read what stands around some digits: raised cents, then a scale, then a minus or brackets."""
    text, start, end = digits.string, digits.start(), digits.end()
    before, after = text[max(start - 40, 0) : start].strip(), text[end : end + 40]
    after = re.sub(r"^[.,][-–—]+", "", after)  # "20,-" is 20 with no cents
    raised = ""
    if has_sign(before + after):  # a shop's markup may have white space before the cents
        after = re.sub(f"^ (?=[{RAISED_DIGITS}]{{2}}(?![{RAISED_DIGITS}]))", "", after)
    if found := re.match(f"[.,]?(⁻?[{RAISED_DIGITS}]+)", after):
        raised, after = found[1], after[found.end() :]
    power, after = _take_scale(before, after)

    is_negative = True
    # The minus may stand on either side of a currency. In "A-1" and "Sale - $5" it is a dash.
    minus = re.search(rf"(?:^|(?<=[\s(:=]))[{_MINUS}](?=[^\s\d]{{0,4}}$)|(?<!\w)[{_MINUS}]$", before)
    is_dash = len(before) > 1 and before[-1] in _MINUS and text[start - 1] == " "
    if minus and not is_dash:
        before = before[: minus.start()] + before[minus.end() :]
    elif re.fullmatch(r"\S{0,4} ?\(\S{0,4}", before) and re.fullmatch(r"\S{0,4}\) ?\S{0,4}", after):
        before, after = before.replace("(", ""), after.replace(")", "")  # accountants' brackets
    elif re.fullmatch(rf"[.,]\d\d[{_MINUS}]", text[max(end - 3, 0) : end + 2]):
        after = ""  # a bank statement's 12,50-
    else:
        is_negative = False
    return Written(before.strip(), after.strip(), digits[0], start, end, is_negative, power, raised)


def _take_scale(before: str, after: str) -> tuple[int, str]:
    """The power of ten that a word such as "million" stands for, and the text after it."""
    if scale := _SCALE.match(after):
        word, rest = scale[0].strip().lower(), after[scale.end() :].lstrip(".").strip()
        # "5 m" and "5m" are metres, and "5 K" is cold, unless they are money.
        may_be_unit = word in ("k", "m", "b", "mn", "bn") and scale[0] not in ("k", "K", "M", "B")
        is_money = has_sign(before[-4:] + rest[:1]) or re.search(r"\b[A-Z]{3}$", before)
        if word in _SCALES and (is_money or not may_be_unit):
            return _SCALES[word], rest
    return 0, after.strip()


def plain_digits(digits: str, decimal: str) -> str | None:
    """Digits as Python writes them, or None if they make no number with this decimal mark."""
    digits, _, exponent = digits.lower().partition("e")
    whole, mark, fraction = digits.partition(decimal)
    if (mark and not fraction.isdecimal()) or len(digits) > _LONGEST:
        return None
    if whole and not whole.isdecimal():
        if not _GROUPED.fullmatch(whole):
            return None
        whole = re.sub(r"\D", "", whole)
    return (
        (whole or "0")
        + ("." + fraction if mark else "")
        + ("e" + exponent.replace("−", "-") if exponent else "")
    )


def value_of(plain: str, written: Written) -> Decimal:
    """The number that some plain digits make, with their signs."""
    sign = "-" if written.is_negative else ""
    raised = written.raised.translate(_LOWERED)
    if len(raised) == 2 and plain.isdecimal() and (has_sign(written.before + written.after) or plain != "10"):
        return Decimal(f"{sign}{plain}.{raised}")  # raised cents
    if raised and plain == "10" and len(raised) < 5:
        return Decimal(f"{sign}1e{raised}") + 0
    if written.power:
        number = Decimal(sign + plain).scaleb(written.power)
        return Decimal(int(number)) if number == int(number) else number
    return Decimal(sign + plain)


def has_sign(text: str) -> bool:
    """Whether a text holds a currency's sign, such as $ or ₹."""
    return any(unicodedata.category(character) == "Sc" for character in text)


def _first_reading(written: Written, marks: str) -> Decimal | None:
    if re.match("[¼-¾⅐-⅞]", written.after):  # 1½ is not 1
        return None
    for mark in marks:
        if plain := plain_digits(written.digits, mark):
            is_power = written.raised and not has_sign(written.before + written.after) and plain != "10"
            return None if is_power else value_of(plain, written)  # 2³² is not 2, nor 2.32
    return None


def _currency(written: Written) -> tuple[int, str | None]:
    """The currency beside an amount, and how sure that is: 3 for a sign, 2 for a code, 1 for a short word."""
    neighbours = _words_beside(written)
    for word in neighbours:
        # With every sign as $, one pattern finds €, US$ and $CA.
        marked = "".join("$" if has_sign(character) else character for character in word)
        if sign := re.search(r"(?:(?<![^\W\d])[A-Z]{1,3})?\$(?:[A-Z]{1,3}\b)?", marked):
            return 3, word[sign.start() : sign.end()]
    for word in reversed(neighbours):
        if re.fullmatch("[A-Z]{3}", word):
            return 2, word
    for word in reversed(neighbours):
        letters = word.rstrip(".")
        is_short = 0 < len(letters) <= (3 if letters.isascii() else 5) and letters[0].isalpha()
        is_beside = word == written.before or written.after.startswith(word)
        if is_short and is_beside and letters.lower() not in _SMALL_WORDS:
            return 1, word
    return 0, None


def _words_beside(written: Written) -> list[str]:
    """The word before an amount and the word after it, each cut where another number or a remark begins."""
    before = written.before if written.before.endswith(".") else written.before.rstrip(": .")  # Rs. has a dot
    left = [re.sub(r"^.*[\d:(]", "", word) for word in before.split()[-1:]]
    right = [re.split(r"[\d*,;()]|/(?=\w)", word)[0] for word in written.after.split()[:1]]
    return left + right
