"""Faults that people have reported of other article extractors."""

import json
from datetime import date

import pytest

import stdscrape as ss

STORY = [
    "The harbour board met on Tuesday evening to decide what should become of the old ferry slip, which has stood unused since the bridge opened.",
    "Engineers told the meeting that the timber piles are sound below the water line, but that the deck would have to be replaced before anyone could walk on it.",
    "Several residents asked for the slip to be kept as a place to launch small boats, and the rowing club offered to pay for part of the work from its own funds.",
    "The board agreed to seek three quotations, and to hold a second public meeting in the spring, when the results of a survey of the river bed are expected.",
    "Until then the gate will stay locked, although the footpath along the bank remains open to walkers and to anglers who hold a permit for that stretch.",
    "A spokesman said that no decision had been taken about the ticket office, which is listed and cannot be altered without the consent of the county.",
]
TOP = '<header><a href="/">Valley Post</a><nav><a href="/news">News</a> <a href="/sport">Sport</a></nav></header>'
END = "<footer><p>© Valley Post. All rights reserved.</p></footer>"


def paragraphs(start=0, stop=6):
    return "".join(f"<p>{line}</p>" for line in STORY[start:stop])


def story(body=None, head="", title="Ferry slip may reopen", byline="", before="", after=""):
    return (
        f"<html lang=en><head><title>{title} | Valley Post</title>{head}</head><body>{TOP}{before}<main><article>"
        f'<h1>{title}</h1>{byline}<div class="entry-content">{body or paragraphs()}</div></article></main>{END}{after}'
    )


def amid(part):
    return ss.article(story(paragraphs(0, 3) + part + paragraphs(3, 6)))


def test_captioned_picture_in_a_wrapper():
    """A picture amid the story stays in its Markdown, though a box wraps it and its caption."""
    figure = (
        '<div class="captioned-image-container"><figure><a href="/big/slip.png"><img src="/img/slip.png" alt=""></a>'
        "<figcaption>The slip at low tide</figcaption></figure></div>"
    )
    assert "/img/slip.png" in amid(figure).markdown


def test_title_is_not_the_sites_name():
    """A short headline is the title, though the site's name after it in <title> is longer."""
    page = f"<title>Fees | The Lower Valley Harbour Board</title><main><h1>Fees</h1>{paragraphs()}</main>"
    assert ss.article(page).title == "Fees"


def test_title_is_not_a_tagline():
    """Where <h1>, <title> and JSON-LD's name agree, a description in JSON-LD's headline is not the title."""
    data = {
        "@type": "Article",
        "name": "Slipway",
        "headline": "ramp on the shore by which boats are moved to the water",
    }
    head = f'<script type="application/ld+json">{json.dumps(data)}</script>'
    assert ss.article(story(title="Slipway", head=head)).title == "Slipway"


def test_date_is_not_another_storys():
    """The date in the byline wins over that of a story in the sidebar."""
    latest = '<aside><h2>Latest</h2><ul><li><a href="/x">Bridge shut</a> <time datetime="2026-01-05">5 January 2026</time></ul></aside>'
    page = story(before=latest, byline='<p class="byline">Monday 27 August 2018 by Ann Example</p>')
    assert ss.article(page).published == date(2018, 8, 27)


def test_date_is_not_that_of_the_update():
    """`published` is the date marked as published, though the one marked as updated comes first."""
    byline = (
        '<p class="entry-meta">Updated <time class="updated" itemprop="dateModified" datetime="2025-09-20">20 September 2025</time>. '
        'First published <time class="published" itemprop="datePublished" datetime="2023-03-14">14 March 2023</time></p>'
    )
    assert ss.article(story(byline=byline)).published == date(2023, 3, 14)


def test_two_author_tags():
    """Each <meta name=author> names an author."""
    author = ss.article(
        story(head='<meta name="author" content="Ann Example"><meta name="author" content="Ben Sample">')
    ).author
    assert author == "Ann Example; Ben Sample"


def test_two_linked_authors():
    """Both names of a byline are given, where each is a link."""
    byline = '<p class="byline">By <a rel="author" href="/a">Ann Example</a> and <a rel="author" href="/b">Ben Sample</a></p>'
    author = ss.article(story(byline=byline)).author
    assert author == "Ann Example; Ben Sample"


def test_advert_label():
    """The label of an advert's slot is not part of the story."""
    assert "Advertisement" not in amid('<div class="ad-slot"><span>Advertisement</span></div>').text


def test_consent_panel():
    """A consent panel outside <main> is not added to a short story."""
    lines = [
        f"{who} store and read information on your device, such as unique identifiers, in order to measure audiences "
        "and to develop products, and you may object at any time."
        for who in ("We", "Our suppliers", "Our partners", "Some other firms")
    ]
    panel = f'<div id="consent-sdk"><div class="panel-content"><h2>Your privacy</h2><p>{"<p>".join(lines)}</div></div>'
    text = ss.article(story(paragraphs(0, 2), after=panel)).text
    assert STORY[0] in text and "identifiers" not in text


def test_documents_at_the_end():
    """Documents that are listed under a heading of the body are part of it."""
    names = [
        "Mooring rules",
        "Tide tables for the year",
        "Slipway survey",
        "Harbour dues",
        "Safety notice for rowers",
    ]
    documents = "".join(f'<p><a href="/d/{n}.pdf">{name}</a></p>' for n, name in enumerate(names))
    text = ss.article(story(paragraphs(0, 2) + "<h2>Documents</h2>" + documents)).text
    assert all(name in text for name in names)


@pytest.mark.parametrize("heading", ["Pumps<a class=headerlink href=#p>¶</a>", "<a href=#p>#</a> Pumps"])
def test_a_permalink_sign_is_not_in_the_title(heading):
    found = ss.article(
        f"<main><h1>{heading}</h1>{paragraphs()}<p>The rule is in ¶ 4 of the contract, which see."
    )
    assert found.title == "Pumps"
    assert "Pumps" not in found.text
    assert found.markdown.count("¶") == 1


def test_title_where_the_metadata_names_only_the_site():
    assert ss.article(f"<title>Valley Post</title><main><h1>Fees</h1>{paragraphs()}").title == "Fees"


def test_date_is_not_the_mastheads():
    masthead = "<header><time datetime=2026-01-05>Today</time></header>"
    assert ss.article(story(before=masthead, byline="<p>27 August 2018")).published == date(2018, 8, 27)


def test_an_update_is_known_by_its_label():
    byline = "<p>Updated <time>20 September 2025</time>, posted <time>14 March 2023</time>"
    assert ss.article(story(byline=byline)).published == date(2023, 3, 14)


def test_a_caption_needs_no_figure_but_a_teaser_loses_its_picture():
    assert (
        "a.png"
        in amid("<div class=wp-caption><img src=a.png><p class=wp-caption-text>The slip</div>").markdown
    )
    assert (
        "a.png" not in amid("<div class=related><img src=a.png><p><a href=/b>Bridge shut</a></div>").markdown
    )


@pytest.mark.parametrize("label", ["<div class=ad><p>Story continues below</div>", "<p>ANZEIGE"])
def test_an_advert_is_known_by_its_name_or_its_label(label):
    assert amid(label).text == "\n".join(STORY)
