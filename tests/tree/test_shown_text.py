"""What a reader sees, and that text, table cells, records and Markdown agree on it."""

import random
import re

import pytest

import stdscrape as ss

HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
SQUARE = "<math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation>x^2</annotation></semantics></math>"
SHADOW = "<template shadowrootmode=open>"
SHOWN = {
    "10<sup>6</sup>": "10⁶",
    "There are 2<sup>32</sup> addresses.": "There are 2³² addresses.",
    "10<sup>-3</sup> m s<sup>−1</sup>": "10⁻³ m s⁻¹",
    "<b>10</b><!-- --><sup><a>6</a></sup>": "10⁶",
    "$19<sup>99</sup> $19<sup>.99</sup>": "$19⁹⁹ $19.99",
    "101<sub>2</sub> (a+b)<sup>2</sup>": "101₂ (a+b)²",
    "21<sup>st</sup> H<sub>2</sub>O km<sup>2</sup> 1999<sup>[1]</sup>": "21st H2O km2 1999[1]",
    "2<sup>n</sup> 2<sup>k+1</sup> 10<sup>2.5</sup>": "2ⁿ 2^(k+1) 10^2.5",
    "2<sup>2<sup>3</sup></sup>": "2^(2³)",
    "1<sup>1</sup>/<sub>2</sub> or <sup>3</sup>&frasl;<sub>4</sub>": "1 1/2 or 3⁄4",
    f"Add <math>{HALF}</math> cup.": "Add 1/2 cup.",
    f"<math>\n<mn>3</mn>\n{HALF}<mi>x</mi></math>": "3 1/2 x",
    "<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mi>b</mi></mfrac></math>": "(a+1)/b",
    "<math><msqrt><msub><mi>x</mi><mi>i</mi></msub></msqrt></math>": "√(x_i)",
    "<math><mroot><mi>x</mi><mn>3</mn></mroot><mfrac><mn>1</mn></mfrac></math>": "root(x, 3)1",
    f"<span class=katex><span>{SQUARE}</span><span aria-hidden=true>x2</span></span>": "x²",
    f"<nobr aria-hidden=true>x2</nobr><span>{SQUARE}</span>": "x²",
    f"is <span style='display: none;'>{SQUARE}</span><img src=f.svg aria-hidden=true alt=x2>,": "is x²,",
    f"a<span hidden>{SQUARE}</span>": "a",
    "so <script type=math/tex>a+b</script>": "so a+b",
    "<span class=MathJax>a+b</span><script type=math/tex>a+b</script>": "a+b",
    "<ruby>図<rt>と</rt>書<rt>しょ</rt>館<rt>かん</rt></ruby>へ行く": "図書館へ行く",
    "<ruby>東<rp>(</rp><rt>tō</rt><rp>)</rp><rtc>east</rtc></ruby>": "東",
    "Fahr&shy;rad&shy;schloss": "Fahrradschloss",
    "<pre>a&shy;b</pre>": "ab",
    "<span style='visibility:hidden;color:transparent'>00</span>7": "7",
    "<span style='VISIBILITY:hidden'>a<b style='visibility:visible'>b</b>c</span>": "b",
    "a<span style='d&#105;splay:none'>b</span>": "a",
    "a<span style='display:block'>b</span>c": "a\nb\nc",
    "<div style='white-space: pre-wrap'>Flat 4\n12 Mill Lane</div>": "Flat 4\n12 Mill Lane",
    "<div style='white-space: pre-line'>a   b \n c</div>": "a b\nc",
    "<pre>a  b<span style='white-space:normal'>c \n d</span></pre>": "a  bc d",
    "<div style='visibility:hidden'><h1>Tides</h1></div>": "Tides",
    "<div hidden id='S:0'><p>High water</p></div><div hidden id=menu>Menu</div>": "High water",
    "<table hidden><tr id='S:1a'><td>Low water</table>": "Low water",
    f"<shop-hours>{SHADOW}<p>Open until six</p></template></shop-hours>": "Open until six",
    f"<x-a>{SHADOW}<slot name=n>?</slot>: <slot></slot> <slot name=o>none</slot></template>"
    "tea<b slot=n>Ann</b><i slot=lost>x</i></x-a>": "Ann: tea none",
    f"<x-a>{SHADOW}<x-b>{SHADOW}(<slot></slot>)</template><slot></slot></x-b></template>in</x-a>": "(in)",
    "a<template>b</template>": "a",
}


def markdown_words(markup):
    """The words of a page's Markdown, less the signs that Markdown adds."""
    return re.sub(r"```|</?strong>|</?em>|[\\*#]", "", ss.markdown(markup)).split()


def assert_all_agree(markup, text):
    assert ss.records(f"<section>{markup}</section>", "section", {"all": "."}) == [{"all": text}]
    table = ss.tables(f"<table><tr><th>A<th>B<tr><td>a<td>{markup}</table>")[0]
    assert table.rows == [["a", text]]
    assert markdown_words(markup) == text.split()


@pytest.mark.parametrize("markup", SHOWN)
def test_what_a_reader_sees(markup):
    assert ss.parse(markup).text == SHOWN[markup]
    assert_all_agree(markup, SHOWN[markup])
    page = ss.parse(markup)
    for element in page.descendants():
        element.get("id")  # this splits the attributes, which must change nothing
    assert page.text == SHOWN[markup]


def test_an_invisible_cell_is_blank_and_an_invisible_row_is_gone():
    hide = "style='visibility:hidden'"
    markup = f"<table><tr><th>A<th>B<tr><td {hide}>0<td>7<tr {hide}><td>1<td>2</table>"
    assert ss.tables(markup)[0].rows == [["", "7"]]
    assert ss.parse(markup).text == "A\tB\n7"


def random_markup(chance, depth):
    if not depth or chance.random() < 0.3:
        return chance.choice(["7", "10", "tea", " ", "a\nb", "so&shy;ft", "<br>", f"<math>{HALF}</math>"])
    name = chance.choice(["span", "span", "div", "sup", "sub", "rt", "x-y"])
    styles = (
        "display:none display:block visibility:hidden visibility:visible white-space:pre white-space:normal"
    )
    style = chance.choice(styles.split() + [""] * 6)
    inside = "".join(random_markup(chance, depth - 1) for _ in range(chance.randrange(4)))
    return f"<{name} style='{style}'>{inside}</{name}>"


def test_all_readers_agree_on_random_pages():
    chance = random.Random(1)
    for _ in range(500):
        markup = f"start {random_markup(chance, 4)}{random_markup(chance, 4)} end"
        assert_all_agree(markup, ss.parse(markup).text)


@pytest.mark.parametrize("opening", ["1<sup>", "<span style='visibility:hidden'>", "<math><msqrt>"])
def test_markdown_and_text_agree_on_deep_pages(opening):
    markup = "a " + opening * 2500
    assert markdown_words(markup) == ss.parse(markup).text.split()
