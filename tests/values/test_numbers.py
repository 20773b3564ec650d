"""Numbers and prices, as pages write them."""

from decimal import Decimal as D

import pytest

import stdscrape as ss


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[
            (text, "1234.5")
            for text in ("1,234.5", "1.234,5", "1 234,5", "1\u202f234.5", "1'234.5", "1’234,5")
        ],
        *[
            (text, "-1200")
            for text in ("-1,200", "−1200", "–1 200", "(1,200)", "-$1,200", "$-1,200", "($1,200)", "$(1,200)")
        ],
        ("12,34,567.8", "1234567.8"),
        ("0.125", "0.125"),
        ("0,125", "0.125"),
        (".5", "0.5"),
        ("1.234", "1.234"),
        ("1.234.567", "1234567"),
        ("45 %", "45"),
        ("$1.2M", "1200000"),
        ("€3 billion", "3000000000"),
        ("£5m", "5000000"),
        ("5m", "5"),
        ("12K", "12000"),
        ("$19⁹⁹", "19.99"),
        ("19⁹⁹ €", "19.99"),
        ("10⁶", "1000000"),
        ("-1e-5", "-0.00001"),
        ("-3°C", "-3"),
        ("Sale - $5", "5"),
        ("20,- €", "20"),
        ("‑5", "-5"),
        ("1.234,50-", "-1234.5"),
        ("$19.⁹⁹", "19.99"),
        ("1,2 Mio. €", "1200000"),
        ("₹2 crore", "20000000"),
        ("5万円", "50000"),
        ("$5 B&B", "5"),
        ("٣٫٥", "3.5"),
        ("1½", None),
        *[(text, None) for text in ("", "n/a", "3-1", "1.2.3", "1,23,4", "2³²", "12:30", "9" * 5000)],
    ],
    ids=lambda text: str(text)[:20],
)
def test_parse_number(text, number):
    assert ss.parse_number(text) == (number and D(number))


def test_the_decimal_mark_can_be_named():
    assert [ss.parse_number("1,234", decimal=mark) for mark in ".,"] == [1234, D("1.234")]
    assert ss.parse_number("1,5", decimal=".") is None
    assert ss.parse_price("$3.459", decimal=".").amount == D("3.459")
    with pytest.raises(ValueError, match="decimal is"):
        ss.parse_number("1", decimal=";")


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("Now only US$1,299.00!", "1299", "US$"),
        ("1.299 €", "1299", "€"),
        ("-20% R$ 59,90", "59.9", "R$"),
        ("CHF 1'250.–", "1250", "CHF"),
        ("3 for 12,50 zł", "12.5", "zł"),
        ("Цена: 8 390 руб.", "8390", "руб."),
        ("Цена: 500", "500", None),
        ("ab 5,00", "5", None),
        ("19€99", "19.99", "€"),
        ("$19⁹⁹", "19.99", "$"),
        ("−$0.125", "-0.125", "$"),
        ("$1.2M", "1200000", "$"),
        ("₹1,23,456", "123456", "₹"),
        ("$5 - $10", "5", "$"),
        ("$5-$10", "5", "$"),
    ],
)
def test_parse_price(text, amount, currency):
    assert ss.parse_price(text) == ss.Price(D(amount), currency)


def test_text_with_no_amount_is_no_price():
    assert [ss.parse_price(text) for text in ("", "Sold out", "50% off")] == [None] * 3


@pytest.mark.parametrize(
    "text", ["CHF-12.75", "CHF -12.75", "kr-12,75", "Rs.-12.75", "US$-12.75", "-12,75 €"]
)
def test_a_minus_may_follow_the_currency(text):
    assert ss.parse_price(text).amount == ss.parse_number(text) == D("-12.75")


@pytest.mark.parametrize(("text", "amount"), [("A-1", 1), ("5 EUR-10 EUR", 5), ("CHF - 12", 12)])
def test_a_dash_is_no_minus(text, amount):
    assert ss.parse_price(text).amount == amount


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("1,2 млн ₽", 1_200_000, "₽"),
        ("3,5 tys. zł", 3500, "zł"),
        ("₩120만", 1_200_000, "₩"),
        ("120만원", 1_200_000, "원"),
        ("$2 million homes", 2_000_000, "$"),
        ("$5 each", 5, "$"),
        ("$24.50 today", 24.5, "$"),
        ("749,00 euro", 749, "euro"),
    ],
)
def test_a_word_after_a_price(text, amount, currency):
    assert ss.parse_price(text) == (amount, currency)


@pytest.mark.parametrize(
    "text",
    ["R$ 1,2 mi", "R$ 1,25 bi", "₺12,5 B", "Rp 1,2 M", "1,2 mil €", "1,2 tūkst. €", "$3 zillion", "1,25 milyon", "5百万円", "XAF-12.75"],
)  # fmt: skip
def test_what_may_change_an_amount_is_not_dropped(text):
    assert ss.parse_price(text) is ss.parse_number(text) is None
    assert ss.typed([{"cost": text}]) == [{"cost": text}]


@pytest.mark.parametrize("text", ["R$ 1,2 mi (was R$ 5)", "1億2000万円"])
def test_a_later_number_does_not_pass_for_an_unclear_price(text):
    assert ss.parse_price(text) is None
