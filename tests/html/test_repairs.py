"""Each rule for overlapping formatting and for <selectedcontent>, without the public test set."""

from unittest import mock

import pytest

import stdscrape as ss

FORMATTING = {
    # Formatting that was cut off opens again, with its attributes, from the first that is closed.
    "<u><p><b id=1><i>1<p>2": '<u><p><b id="1"><i>1</i></b></p><p><b id="1"><i>2</i></b></p></u>',
    "<p><b>1</b><p>2": "<p><b>1</b></p><p>2</p>",
    # Three of a kind are kept, and the earliest goes. A kind is a name with its attributes.
    "<p><b><i><b><u><b><s><b></p>1": "<p><b><i><b><u><b><s><b></b></s></b></u></b></i></b></p><i><b><u><b><s><b>1</b></s></b></u></b></i>",
    "<p><b><b><b id=1><i><b></p>1": '<p><b><b><b id="1"><i><b></b></i></b></b></b></p><b><b><b id="1"><i><b>1</b></i></b></b></b>',
    "<p><b><b><i><b id=1><b><b></p>1": '<p><b><b><i><b id="1"><b><b></b></b></b></i></b></b></p><b><i><b id="1"><b><b>1</b></b></b></i></b>',
    "<p><b id=1><b id=2><b id=3><b id=4></p>1": '<p><b id="1"><b id="2"><b id="3"><b id="4"></b></b></b></b></p><b id="1"><b id="2"><b id="3"><b id="4">1</b></b></b></b>',
    "<p><b x y><b y x><b X y><b x y=''></p>1": '<p><b x="" y=""><b y="" x=""><b x="" y=""><b x="" y=""></b></b></b></b></p><b y="" x=""><b x="" y=""><b x="" y="">1</b></b></b>',
    "<p><b><b><b></b></b><b><b></p>1": "<p><b><b><b></b></b><b><b></b></b></b></p><b><b><b>1</b></b></b>",
    "<p><b><b><b></b><b><b></p>1": "<p><b><b><b></b><b><b></b></b></b></b></p><b><b><b>1</b></b></b>",
    "<p><b><i><b><b id=1><b><b></p>1": '<p><b><i><b><b id="1"><b><b></b></b></b></b></i></b></p><i><b><b id="1"><b><b>1</b></b></b></b></i>',
    "<a>1<a>2<a>3<a>4": "<a>1</a><a>2</a><a>3</a><a>4</a>",
    # An end tag closes the last of its name, wherever that is in the list.
    "<b id=1><b id=2><i>1</b>2": '<b id="1"><b id="2"><i>1</i></b><i>2</i></b>',
    "<b><b></b><i>1</b>2": "<b><b></b><i>1</i></b><i>2</i>",
    "<p><b><i><u></p></i>1": "<p><b><i><u></u></i></b></p><b><u>1</u></b>",
    "<b id=1><p><b id=2></p></b>1</b>2": '<b id="1"><p><b id="2"></b></p>1</b>2',
    "<b><p><i></p></b>1": "<b><p><i></i></p></b><i>1</i>",
    "<b><span><span>1</b>2": "<b><span><span>1</span></span></b>2",
    "<b><table></b><td></table>1": "<b><table><tbody><tr><td></td></tr></tbody></table>1</b>",
    # One that has left the list closes as any other element does.
    "<b id=1><b><b><b><b></b></b></b></b>1</b>2": '<b id="1"><b><b><b><b></b></b></b></b>1</b>2',
    "<b><b><b><b></b></b></b></b>1": "<b><b><b><b></b></b></b></b>1",
    "<i><b><b><b><b></b></b></b></b>1": "<i><b><b><b><b></b></b></b></b>1</i>",
    "<b><b><b><b><b></b></b></b><span></b>1</b>2": "<b><b><b><b><b></b></b></b><span></span></b>1</b>2",
    "<b><b><b><b></b></b></b><div></b>1": "<b><b><b><b></b></b></b><div>1</div></b>",
    # A block moves out, and takes copies of the formatting in the three elements around it.
    "<b id=1><p><i>1</i>2</b>3": '<b id="1"></b><p><b id="1"><i>1</i>2</b>3</p>',
    "<b><i id=1><u><p>1</b>2</p>3</u>4</i>5": '<b><i id="1"><u></u></i></b><i id="1"><u><p><b>1</b>2</p>3</u>4</i>5',
    "<b><i><u><s><em><tt><p>1</b>2</p></tt></em></s>3": "<b><i><u><s><em><tt></tt></em></s></u></i></b><s><em><tt><p><b>1</b>2</p></tt></em></s>3",
    "<b><i><span><span><span><p>1</b>2": "<b><i><span><span><span></span></span></span></i></b><p><b>1</b>2</p>",
    "<b><i><span><u><p>1</b>2": "<b><i><span><u></u></span></i></b><i><u><p><b>1</b>2</p></u></i>",
    "<a><i><span><i><i><i></i></i></i><u><p>1</a>2": "<a><i><span><i><i><i></i></i></i><u></u></span></i></a><u><p><a>1</a>2</p></u>",
    "<a><b><b><b><b></b></b></b><b id=1><p>1</a>2": '<a><b><b><b><b></b></b></b><b id="1"></b></b></a><b id="1"><p><a>1</a>2</p></b>',
    "<b><p><span>1</b>2": "<b></b><p><b><span>1</span></b>2</p>",
    "<table><b><p>1</b>2": "<b></b><p><b>1</b>2</p><table></table>",
    "<b><p>1</i>2</b>3": "<b></b><p><b>12</b>3</p>",
}


def sound_body(markup):
    """The body's HTML. Each element must know its parent, and have attributes of its own."""
    body = ss.parse(markup).find("body")
    elements = [body, *body.descendants()]
    assert len({id(element.attrs) for element in elements}) == len(elements)
    assert all(child.parent is element for element in elements for child in element.children)
    return body.html.removeprefix("<body>").removesuffix("</body>")


@pytest.mark.parametrize("markup", FORMATTING)
def test_misnested_formatting_is_repaired_as_in_a_browser(markup):
    assert sound_body(markup) == FORMATTING[markup]


def test_text_that_moves_is_one_piece():
    assert ss.parse("<b><p>1</i>2</b>").select("p > b")[0].nodes == ["12"]


@pytest.mark.parametrize(("blocks", "is_bold"), [(7, False), (8, True)])
def test_an_end_tag_gets_eight_rounds(blocks, is_bold):
    page = ss.parse("<b>" + "<div>" * blocks + "</b><br>")
    assert (page.find("br").parent.name == "b") == is_bold


def test_formatting_that_outlasts_the_rounds_opens_again_after_what_it_held():
    markup = "<section><b><i><u>" + "<div>" * 8 + "<s></b></section>1"
    assert sound_body(markup).endswith("</section><i><u><b><s>1</s></b></u></i>")


SHOWN = "<button><selectedcontent>old</selectedcontent></button>"


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (f"<select>{SHOWN}<option>1<option>2", "1"),
        (f"<select>{SHOWN}<option selected>1<option selected>2<option>3", "2"),
        (f"<select>{SHOWN}<option disabled>1<option>2", "2"),
        (f"<select>{SHOWN}<option><b id=1>1<i>2</i></b><u>3</u>", '<b id="1">1<i>2</i></b><u>3</u>'),
        (f"<select>{SHOWN}<option><template>1</template>", "<template>1</template>"),
        (f"<select><option>1</select><select>{SHOWN}<option>2", "2"),
        (f"<select>{SHOWN}", "old"),
        (f"<select multiple>{SHOWN}<option selected>1", "old"),
        (f"<select><option>1</option><option>{SHOWN}", "old"),
        (f"<div>{SHOWN}<option>1", "old"),
    ],
)
def test_selectedcontent_shows_the_chosen_option(markup, shown):
    assert f"<selectedcontent>{shown}</selectedcontent>" in sound_body(markup)


def test_only_the_first_selectedcontent_is_filled_and_with_copies():
    page = ss.parse(f"<select>{SHOWN}{SHOWN}<option><svg>1</svg>")
    assert [one.text for one in page.find_all("selectedcontent")] == ["1", "old"]
    copy, original = page.find_all("svg")
    assert (copy.namespace, original.parent.name) == (original.namespace, "option")


DIFFERENT_ITALICS = "".join(f"<i id={number}>" for number in range(1600))


@pytest.mark.parametrize(
    "markup",
    [
        "<p><b>" + "<p>1" * 100,
        DIFFERENT_ITALICS + "<b><p></b>",
        "<b><p>" + "<br>" * 1600 + "</b>",
        f"<select>{SHOWN}" + "<option>" * 100,
    ],
    ids=["opening again", "searching the list", "moving children", "searching a select"],
)
def test_each_kind_of_work_counts_towards_the_limit(markup):
    stack = pytest.importorskip("stdscrape.html.stack")  # not in the one file
    with mock.patch.object(stack, "MAX_REPAIRS", 150):
        ss.parse(markup)
    with mock.patch.object(stack, "MAX_REPAIRS", 50), pytest.raises(ss.LimitError):
        ss.parse(markup)
