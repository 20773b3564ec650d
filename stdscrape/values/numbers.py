"""Numbers and prices as sites write them: 1,234.50 and 1.234,50, (45), 12 %, $1.2M, $19⁹⁹.

There is no table of locales. A number's marks show its convention, and a currency is a sign or
the word beside the amount. A word that may mean thousands or millions is never passed over.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(RAISED_DIGITS + "⁻", "0123456789-")
_SPACES = " \xa0\u202f\u2009"
_MINUS = "-−–‒－‐‑﹣"
# Unicode's category Sc, "currency symbol".
_MONEY_SIGNS = "$¢£¤¥֏\u060b\u07fe\u07ff৲৳৻૱௹฿៛꠸\ufdfc﹩＄￠￡￥￦" + "".join(map(chr, range(0x20A0, 0x20D0)))
_SIGN = f"[{_MONEY_SIGNS}]"
_CURRENCY_NAMES = frozenset(
    "USD EUR GBP CHF JPY CNY INR CAD AUD SEK NOK DKK PLN CZK zł kr Kč руб Rs Rp".split()
)
_CURRENCY_PATTERN = rf"(?:{_SIGN}|[円元]|(?<![^\W\d])(?:{'|'.join(sorted(_CURRENCY_NAMES))})\b\.?)"
_AMOUNT = re.compile(
    rf"""( [\d.,] (?: (?<=\d)\d* | (?<![^\W\d].)\d+ )       # 12 or .5, but not the dot of No.5
    (?: [.,'’]\d+ | [{_SPACES}]\d\d\d(?!\d) )*              # a space joins only a group of three
    (?: [eE][-+−]?\d{{1,3}}\b | ) )
    (?: [.,][-–—]+ | (?: [.,] | [ ](?=[{RAISED_DIGITS}]{{2}}) | ) (⁻?[{RAISED_DIGITS}]+) | )  # 20,- or 19⁹⁹
    """,
    re.VERBOSE,
)
# Shops set the cents apart, which leaves "130, 38 zł" or "19€99".
_MAY_BE_APART = re.compile(r"[ .,€$£](?<=\d.)[ .,€$£]{0,2}(?<!\d[.,])\d\d\b")
_CENTS_APART = re.compile(r"(?<=\d) ?([.,]) (?=\d\d\b)|(?<=\d) ([.,])(?=\d\d\b)")
_SIGN_AS_POINT = re.compile(r"(?<![\d.,])(\d+) ?([€$£]) ?(\d\d)\b(?![.,]?\d| ?[€$£%])")
_GROUPED = re.compile(r"[1-9]\d{0,2}(\D)(?:\d{3}\1)*\d{3}|[1-9]\d?,(?:\d\d,)+\d{3}")  # the second is India's
_SCALE_WORDS = {
    3: "k thousand tsd tausend tys tis тыс тис ribu 千 천",
    4: "万 萬 만",
    5: "lakh lakhs",
    6: "m mn mio mln million millions millionen млн juta",
    7: "crore crores",
    8: "亿 億 억",
    9: "b bn mrd mld billion milliarden млрд",
    12: "trillion трлн",
}
_SCALES = {word: power for power, words in _SCALE_WORDS.items() for word in words.split()}
_SCALE_INITIALS = {word[0] for word in _SCALES}
_SCALE_SIGNS = "千万萬亿億천만억"  # these need no space before the next word
_WORD_AFTER = re.compile(rf"[{_SCALE_SIGNS}]|[^\W\d]+(?:['/&][^\W\d]+)?")
# "Mil" is a thousand in Spanish and a million in Czech; a "bilion" is 10⁹ or 10¹².
_AMBIGUOUS_SCALE = re.compile(
    rf"(?i)(?:mil|mill|mille|mila|bil|bio)\b|(?:mi|bi|tri)l+[ijyhaoó][aoóõuúnr]|м[иі]л+[иіь]|тысяч|[百兆백조{_SCALE_SIGNS}]"
)
_LOCAL_LETTERS = {"b": "₺|TL|TRY", "m": "Rp|IDR"}  # B is a thousand in Turkey, and M a billion in Indonesia
# Words beside a price that are neither its currency nor its scale.
_SMALL_WORDS = frozenset(
    """a à ab and at da de ea for für in now nur od of off on or per por pro to von was от до за
    each only with plus incl inkl excl zzgl brutto netto from sale 税込 税抜 起""".split()
)
_HAS_SIGN = re.compile(_SIGN)
_MINUS_OR_BRACKET = frozenset(_MINUS + "(")
_KNOWN_CURRENCY = re.compile(_CURRENCY_PATTERN)
_SIGN_WITH_LETTERS = re.compile(rf"(?:(?<![^\W\d])[A-Z]{{1,3}}|){_SIGN}(?:[A-Z]{{1,3}}\b|)")  # €, US$ and $CA
# The word on each side of an amount ends where another number or a remark begins.
_LAST_WORD = re.compile(r"(?s)(?:.*[\s\d:(]|)(.*)")
_FIRST_WORD = re.compile(r"[^\s\d*,;()/–-]*(?:/(?!\w)\.?|)")
# As in US$, MXN and U.S.
_CURRENCY_FIRST = re.compile(rf"[A-Z]{{0,3}}{_CURRENCY_PATTERN}|[A-Z]{{3}}\b|[A-Z]\.[A-Z]\.")
_CURRENCY_ENDS = re.compile(rf"\.? ?[A-Z]{{0,2}}{_CURRENCY_PATTERN}(?! ?\d)")
_HAS_CENTS = re.compile(r"[.,]\d\d$")
# How certain it is that the text beside an amount is its currency: "pieces", "zł" or "pcs", "USD", "$".
_ANY_WORD, _SHORT_WORD, _ISO_CODE, _SYMBOL = range(4)
_NO_CURRENCY = _ANY_WORD, None
_LONGEST = 100  # characters in a number; Python would take long over thousands of digits


class Price(NamedTuple):
    """An amount, and its currency as written, or None."""

    amount: Decimal
    currency: str | None


@dataclass
class NumberParts:
    """A number in a text, taken apart. `start` and `end` are the place of its digits."""

    __slots__ = ("after", "before", "digits", "end", "is_negative", "power", "raised", "start")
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
    found = list(_AMOUNT.finditer(_with_latin_marks(text or "")))
    if len(found) != 1 or is_unclear(parts := _take_apart(found[0])):
        return None
    return _likeliest_value(parts, decimal, is_money=False)


def parse_price(text: str, *, decimal: str | None = None) -> Price | None:
    """The first price in a text, or None. An amount with a currency beats one without.

    `decimal` is "." or ",". Without it the marks decide; 1,234 and 1.234 are then both 1234.

    >>> ss.parse_price("2 for only 1.299,00 zł")
    Price(amount=Decimal('1299.00'), currency='zł')
    """
    if decimal is not None:
        check_decimal(decimal)
    text = " ".join(text.split()) if text else ""
    if not text.isascii():
        text = _with_latin_marks(text)
    if _MAY_BE_APART.search(text):
        text = _SIGN_AS_POINT.sub(r"\1.\3 \2", _CENTS_APART.sub(r"\1\2", text))
    best, best_certainty, end = None, -1, 0
    while end < len(text) and (found := _AMOUNT.search(text, end)):
        parts = _take_apart(found)
        end = parts.end
        amount = _likeliest_value(parts, decimal)
        if amount is None or (parts.after and parts.after[0] == "%"):
            continue
        certainty, currency = _currency(parts)
        is_money = certainty >= _ISO_CODE
        if (parts.after or not is_money) and is_unclear(parts, is_money):  # a bare $5 is never unclear
            if best is None and (is_money or parts.power or _KNOWN_CURRENCY.search(parts.after)):
                return None  # this is the price, so a later number must not pass for it
        elif certainty == _SYMBOL:
            return Price(amount, currency)
        # A later amount wins only if it looks more like money. A short word alone may be "5 pcs".
        elif best is None or (certainty > best_certainty and (is_money or _HAS_CENTS.search(parts.digits))):
            best, best_certainty = Price(amount, currency), certainty
    return best


def _with_latin_marks(text: str) -> str:
    return text.replace("\u066b", ".").replace("\u066c", ",")  # Arabic has its own


def is_sum(text: str) -> bool:
    """Whether a text has an amount in a known currency. `parse_price` takes any word for a currency."""
    numbers = map(_take_apart, _AMOUNT.finditer(text))
    return any(_KNOWN_CURRENCY.search(_currency(parts)[1] or "") for parts in numbers)


def check_decimal(decimal: str | None) -> None:
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal is "." or ",", not {decimal!r}')


def find_number(text: str) -> NumberParts | None:
    """Return the parts of the first number in a text."""
    found = _AMOUNT.search(text)
    return _take_apart(found) if found else None


def _take_apart(found: re.Match[str]) -> NumberParts:
    """Read what stands around some digits: a scale, then a minus or brackets."""
    text, (digits, raised) = found.string, found.groups("")
    start, end = found.span(1)
    # Forty characters hold any currency and scale, and keep the time linear in a text of many numbers.
    before = text[start - 40 if start > 40 else 0 : start].strip() if start else ""
    after = text[found.end() : end + 40].strip() if end < len(text) else ""
    power, is_negative = 0, False
    if after and after[0].lower() in _SCALE_INITIALS:
        power, after = _take_scale(before, after, is_attached=text[end].isalpha())
    if before and not _MINUS_OR_BRACKET.isdisjoint(before):
        is_negative, before, after = _take_minus(before, after, is_attached=text[start - 1] != " ")
    if after and after in _MINUS and text[end:] == after and _HAS_CENTS.search(digits):
        is_negative, after = True, ""  # a bank statement's 12,50-
    return NumberParts(before, after, digits, start, end, is_negative, power, raised)


def _take_minus(before: str, after: str, is_attached: bool) -> tuple[bool, str, str]:
    """Return whether a number is negative, and the text on each side without its minus or brackets."""
    # The minus may stand on either side of a currency. In "A-1" and "Sale - $5" it is a dash.
    minus = re.search(rf"(?:^|(?<=[\s(:=]))[{_MINUS}](?=[^\s\d]{{0,4}}$)|(?<!\w)[{_MINUS}]$", before)
    is_dash = len(before) > 1 and before[-1] in _MINUS and not is_attached
    if minus and not is_dash:
        return True, (before[: minus.start()] + before[minus.end() :]).strip(), after
    if not is_dash and re.search(rf"(?<!\d)(?<!\d ){_CURRENCY_PATTERN}[{_MINUS}]$", before):
        return True, before[:-1], after
    if re.fullmatch(r"\S{0,4} ?\(\S{0,4}", before) and re.fullmatch(r"\S{0,4}\) ?\S{0,4}", after):
        return True, before.replace("(", "").strip(), after.replace(")", "").strip()  # accountants' brackets
    return False, before, after


def _take_scale(before: str, after: str, is_attached: bool) -> tuple[int, str]:
    """Return the power of ten that a word such as "million" stands for, and the text after it."""
    found = _WORD_AFTER.match(after)
    if not found or (word := found[0].lower()) not in _SCALES or after.startswith("m."):
        return 0, after
    rest = after[found.end() :].lstrip(".").strip()
    if word in _LOCAL_LETTERS and re.search(_LOCAL_LETTERS[word], before[-4:] + rest[:3]):
        return 0, after
    # "5 m" and "5m" are metres, and "5 K" is cold, unless they are money.
    is_count = is_attached and found[0] in ("k", "K", "M", "B")  # as in 5k followers
    may_be_unit = word in ("k", "m", "b", "mn", "bn") and not is_count
    is_money = (
        _KNOWN_CURRENCY.search(before[-4:])
        or _KNOWN_CURRENCY.match(rest)
        or re.search(r"\b[A-Z]{3}$", before)
    )
    return (_SCALES[word], rest) if is_money or not may_be_unit else (0, after)


def is_unclear(parts: NumberParts, is_money: bool = False) -> bool:
    """Whether the text beside a number may change its value, in a way that is not known."""
    before, after = parts.before, parts.after
    if before and before[-1] in _MINUS and re.search(r"\b[^\W\d]{1,3}.$", before):
        if re.search(r"\D\d\d", parts.digits):  # XAF-12.75 may be a debt or a name
            return True
    if not after or not after[0].isalnum() or after in _CURRENCY_NAMES:
        return False
    if not after[0].isalpha():  # 1½ is not 1, and 1億2000万 goes on
        return bool(parts.power) or not after[0].isdecimal()
    if _AMBIGUOUS_SCALE.match(after):
        return True
    if parts.power or not (word := _WORD_AFTER.match(after)):
        return False
    is_between = _CURRENCY_ENDS.match(after, word.end())  # what else would stand between 1,2 and €?
    if not is_between and not (before and (is_money or _KNOWN_CURRENCY.search(before[-4:]))):
        return False  # the word is its unit or currency
    if word[0].lower() in _SMALL_WORDS or _CURRENCY_FIRST.match(after):
        return False
    if not is_between and _HAS_CENTS.search(parts.digits):
        # "$24.99 today" is exact, but a short word may be a scale, as in "$1.25 bi".
        return len(word[0]) <= 3
    return "&" not in word[0]  # B&B


def plain_digits(digits: str, decimal: str) -> str | None:
    """Rewrite 1.234,5 as 1234.5. Returns None if the digits make no number with this decimal mark."""
    if "e" in digits or "E" in digits:
        digits, _, exponent = digits.lower().partition("e")
        plain = plain_digits(digits, decimal)
        return plain and f"{plain}e{exponent.replace('−', '-')}"
    whole, mark, fraction = digits.partition(decimal)
    if (mark and not fraction.isdecimal()) or len(digits) > _LONGEST:
        return None
    if whole and not whole.isdecimal():
        if not (grouped := _GROUPED.fullmatch(whole)):
            return None
        whole = whole.replace(grouped[1] or ",", "")
    return f"{whole}.{fraction}" if mark else whole


def value_of(plain: str, parts: NumberParts) -> Decimal:
    """Apply a number's minus, raised digits and scale to its plain digits."""
    sign = "-" if parts.is_negative else ""
    if parts.raised:
        raised = parts.raised.translate(_LOWERED)
        may_be_power = plain == "10" and not has_sign(parts.before + parts.after)
        if len(raised) == 2 and plain.isdecimal() and not may_be_power:
            return Decimal(f"{sign}{plain}.{raised}")  # raised cents
        if plain == "10" and len(raised) < 5:
            return Decimal(f"{sign}1e{raised}") + 0
    if parts.power:
        number = Decimal(sign + plain).scaleb(parts.power)
        return Decimal(int(number)) if number == int(number) else number
    return Decimal(sign + plain)


def has_sign(text: str) -> bool:
    """Whether a text holds a currency's sign, such as $ or ₹."""
    return _HAS_SIGN.search(text) is not None


def _likeliest_value(parts: NumberParts, decimal: str | None, is_money: bool = True) -> Decimal | None:
    """Read a number with this decimal mark, or else with the one that its marks suggest."""
    digits = parts.digits
    if decimal:
        plain = plain_digits(digits, decimal)
    elif len(digits) > 3 and (digits[-3] == "," or (digits[-4] == "." and is_money and not parts.power)):
        # Money seldom has three decimals, so the point in 1.234 is first tried as a mark of thousands.
        plain = plain_digits(digits, ",") or plain_digits(digits, ".")
    else:
        plain = plain_digits(digits, ".") or plain_digits(digits, ",")
    if not plain:
        return None
    if not parts.raised and not parts.power:
        return Decimal("-" + plain if parts.is_negative else plain)
    if parts.raised and plain != "10" and not has_sign(parts.before + parts.after):
        return None  # 2³² is not 2, nor 2.32
    return value_of(plain, parts)


def _currency(parts: NumberParts) -> tuple[int, str | None]:
    """Return how certain the currency beside an amount is, and that currency."""
    before, after = parts.before, parts.after
    if len(beside := before + after) <= 1 and beside in _MONEY_SIGNS:  # there is nothing to choose from
        return (_SYMBOL, beside) if beside else _NO_CURRENCY
    left = _currency_before(before) if before else _NO_CURRENCY
    if left[0] == _SYMBOL or not after:
        return left
    found = None if after.isalpha() else _FIRST_WORD.match(after)
    right = _as_currency(found[0] if found else after)
    return left if left[0] > right[0] else right  # a name more often follows its amount


def _currency_before(text: str) -> tuple[int, str | None]:
    """Judge the word before an amount. A plain word must be short and stand alone, like the "kr" in "kr 5"."""
    word = text if text[-1] == "." else text.rstrip(": .")  # Rs. has a dot
    if len(word) > 1 and not word.isalpha() and (found := _LAST_WORD.match(word)):
        word = found[1]
    certainty, currency = _as_currency(word)
    if certainty >= _ISO_CODE or (certainty == _SHORT_WORD and word == text):
        return certainty, currency
    return _NO_CURRENCY


def _as_currency(word: str) -> tuple[int, str | None]:
    """Return how certain it is that a word is a currency, and the part of it that names one."""
    if not word.isalpha() and (sign := _SIGN_WITH_LETTERS.search(word)):
        return _SYMBOL, sign[0]
    if len(word) == 3 and word.isupper() and word.isascii() and word.isalpha():
        return _ISO_CODE, word
    letters = word.rstrip(".")
    if not word[:1].isalpha() or letters.lower() in _SMALL_WORDS:
        return _NO_CURRENCY
    is_short = len(letters) <= (3 if letters.isascii() else 5)  # kr, Lei; рубль, тенге
    return _SHORT_WORD if is_short else _ANY_WORD, word
