"""`article`, its command, `crawl --article` and `explain article`."""

import csv
import dataclasses
import json
import pickle
from datetime import date

import pytest

import stdscrape as ss
from stdscrape.guess.article.boxes import boxes_of
from stdscrape.guess.article.features import first_look, second_look
from stdscrape.guess.article.weights import FEATURE_WEIGHTS

LINES = [
    "Green tea is steamed or fired soon after it is picked, so that its leaves keep their colour.",
    "Black tea is rolled and then left in the air for some hours, until it has turned quite dark.",
    "Oolong lies between the two, and each maker has a view of just when to stop the leaves turning.",
    "White tea is only dried, in the sun or indoors, and is made from the youngest buds of the bush.",
]
PROSE = "".join(f"<p>{line}</p>" for line in LINES)
MENU = "<ul>" + "".join(f"<li><a href=/{n}>Department number {n}</a>" for n in range(12)) + "</ul>"
HEAD = """<title>Kinds of tea</title><meta name=author content="The Tea Desk">
<meta property=article:published_time content=2024-03-05>"""


def page(body):
    return f"""<!DOCTYPE html>{HEAD}<nav>{MENU}</nav><main><article><h1>Kinds of tea</h1>{body}</article></main>
    <aside><p>Our shop has been selling the finest leaves from all over the world for many years.</aside>
    <footer><p>© The tea shop. All rights reserved, here and everywhere else.</footer>"""


def test_the_story_is_kept_and_the_rest_is_not():
    found = ss.article(page(PROSE))
    assert (found.title, found.author, found.published) == ("Kinds of tea", "The Tea Desk", date(2024, 3, 5))
    assert found.text == "\n".join(LINES)
    assert found.markdown == "\n\n".join(LINES)


def test_a_page_with_no_telling_names():
    assert ss.article(f"<div>{MENU}</div><div>{PROSE}</div><div>{MENU}</div>").text == "\n".join(LINES)


def test_structure_shows_as_in_text_and_markdown():
    body = f"""<p>{LINES[0]}<h2>Brewing</h2><p>{LINES[1]}<ol start=3><li>Boil<li><a href=pour>Pour</a><li>Wait</ol>
    <table><thead><tr><th>Tea<th>Heat<tbody><tr><td>Green<td>80<tr><td><td>10<sup>2</sup></table>
    <pre><code class=language-python>if hot:\n    pour()</code></pre><p hidden>Unseen<p><img src=pot.png alt=Pot>
    <blockquote><p>{LINES[2]}</blockquote><p>{LINES[3]}"""
    base = "<base href=https://example.org/tea/>"
    found, alone = ss.article(base + page(body)), ss.parse(base + body)
    assert found.text == alone.text
    assert found.markdown == ss.markdown(alone)
    assert "4. [Pour](https://example.org/tea/pour)" in found.markdown


def test_what_is_cut_from_the_middle_does_not_join_its_neighbours():
    share = "<div class=share-buttons><a href=/a>Share</a> <a href=/b>Mail</a></div>"
    found = ss.article(page(f"<div>{LINES[0]}{share}{LINES[1]}</div>"))
    assert found.text == "\n".join(LINES[:2])


def test_comments_are_left_out_of_a_story_but_are_the_content_of_a_thread():
    posts = "".join(f"<div class=comment><p>Reply {n}: {LINES[n % 4]}</div>" for n in range(8))
    story = PROSE + PROSE.replace(".<", ", they say.<") + PROSE.replace(".<", ", we hear.<")
    assert (
        "Reply" not in ss.article(page(f"<div class=post>{story}</div><div id=comments>{posts}</div>")).text
    )
    assert ss.article(page(posts)).text.count("Reply") == 8


def test_a_thread_in_a_section_named_comments():
    posts = "".join(f"<div class=comment><p>{line}</div>" for line in LINES)
    assert ss.article(f"<h1>Help</h1><div id=comments>{posts}</div>").text == "\n".join(LINES)


def test_a_manual_may_repeat_its_lists_and_code():
    part = "<h3>Example</h3><pre><div>a = {</div><div>}</div><div>}</div></pre><ul><li>a<li>b</ul>"
    body = "".join(f"<p>{line}</p>{part}" for line in LINES)
    assert ss.article(page(body)).text == ss.parse(body).text


def test_a_heading_goes_with_the_links_under_it():
    assert ss.article(page(f"{PROSE}<h2>Read on</h2>{MENU}")).text == "\n".join(LINES)


def test_a_picture_stays_without_its_caption():
    figure = "<figure><img src=a.png alt=Pot><figcaption>Photo: the shop</figure>"
    assert ss.article(page(figure + PROSE)).markdown == "\n\n".join(["![Pot](a.png)", *LINES])


def test_pictures_far_from_the_story_and_spacer_tables_go():
    spacer = "<table><tr><td><img src=blank.gif><td><img src=blank.gif></table>"
    markup = f"<img src=logo.png><div><div><div>{PROSE}{spacer}</div></div></div><img src=pixel.gif>"
    assert ss.article(markup).markdown == "\n\n".join(LINES)


def test_a_story_inside_a_menu_that_was_never_closed():
    assert ss.article(f"<nav>{MENU}<h1>Tea</h1><div>{PROSE}</div>").text == "\n".join(LINES)


def test_a_short_story_may_stand_beside_a_login_box():
    assert ss.article(page(PROSE) + "<form><input type=password></form>").text == "\n".join(LINES)


def test_a_table_keeps_its_repeated_and_linked_cells():
    rows = "".join(f"<tr><td><p><a href=/{n}>Tea {n}</a><td><div>Yes</div><td>In stock" for n in range(9))
    body = f"{PROSE}<div><table>{rows}</table></div><p>That is all that we have to say of tea, for today."
    assert ss.article(page(body)).text == ss.parse(body).text


def test_a_short_page_does_not_gain_its_sidebar_or_buttons():
    body = "<p>$12.00<p>A sturdy pot for two cups.<button>Add to cart</button>"
    assert ss.article(page(body)).text == "$12.00\nA sturdy pot for two cups."


def test_a_cookie_banner_does_not_hide_a_short_story():
    assert ss.article(f"<div class=cookie>We use cookies.</div>{PROSE}").text == "\n".join(LINES)


def test_a_shadow_root_is_read():
    body = f"<div><template shadowrootmode=open><p>{LINES[0]}</p><slot></slot></template><p>{LINES[1]}</div>"
    assert ss.article(page(body)).text == "\n".join(LINES[:2])


def test_the_tree_is_unchanged_and_later_changes_do_not_reach_the_result():
    document = ss.parse(page(PROSE))
    before = document.html
    found = ss.article(document)
    assert document.html == before
    document.find("p").remove()
    assert not isinstance(vars(found)["markdown"], str)  # it has not been made yet
    assert found.markdown == "\n\n".join(LINES)


def test_an_element_is_read_alone():
    document = ss.parse(f"<div id=a>{PROSE}</div><div>{PROSE.replace('tea', 'jam')}</div>")
    assert ss.article(document.find(id="a")).text == "\n".join(LINES)
    code = ss.parse("<pre>" + "\n  ".join(LINES)).find("pre")
    assert ss.article(code).markdown == ss.markdown(code)


def test_it_pickles_and_saves(tmp_path):
    found = ss.article(page(PROSE))
    assert pickle.loads(pickle.dumps(found)) == found
    assert dataclasses.asdict(found)["markdown"] == found.markdown
    ss.save([ss.article(page(PROSE))], tmp_path / "a.json")
    [row] = json.loads((tmp_path / "a.json").read_text("utf-8"))
    assert list(row) == ["title", "author", "published", "text", "markdown"]
    assert (row["published"], row["markdown"]) == ("2024-03-05", found.markdown)


@pytest.mark.parametrize(
    "markup",
    [
        "",
        MENU,
        MENU * 30,
        f"<main><h1>All of our departments, from the first to the last</h1>{MENU}</main>",
        "<main><ul>" + "".join(f"<li><button>Department number {n}</button>" for n in range(60)),
        f"<nav>{MENU}</nav><div id=root></div><footer><p>© The tea shop. All rights reserved, everywhere.",
        "<noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div>",
        "<main><h1>Welcome</h1><p>Please sign in to read the rest of this story.<form><input type=password>",
        "<main><p>We and our partners use cookies to measure and improve this site.<p><button>Accept</button>",
        "<h1>Log in</h1><form><p>You must be logged in to view this page.<p>Forgot your password?</form>",
        "<div id=app>Loading...</div><noscript>This site requires JavaScript to work properly.</noscript>",
        f"<h1>Before you continue</h1><div><p>We use cookies to run this site.{PROSE}</div>",
        "".join(f"<h3>Section {n} of the whole shop</h3>{MENU}" for n in range(12)),
        "<nav><ul>" + "".join(f"<li>Department number {n}" for n in range(40)),
        "<main><h1>Welcome back</h1><p>Your orders are one step away.<form><input type=password></form></main>",
        "<h1>Your privacy</h1><p>Our partners store cookies on your device for personalised advertising.",
        "<div id=root><div>Please wait while the application is loading...</div></div>",
    ],
    ids=range(17),
)
def test_no_article(markup):
    with pytest.raises(ss.ParseError, match="no article on this page"):
        ss.article(markup)


def test_a_story_about_cookies_is_a_story():
    assert "cookies" in ss.article(page(PROSE.replace("leaves", "cookies"))).text


def test_deep_and_wide_pages():
    assert ss.article("<div>" * 5000 + PROSE).markdown == "\n\n".join(LINES)
    wide = "".join(f"<p>{n}: {LINES[0]}" for n in range(5000))
    assert ss.article(page(wide)).text.count("\n") == 4999


def test_each_feature_has_a_weight():
    boxes = boxes_of(ss.parse(page(PROSE)))
    names = {name for look in (first_look, second_look) for _, features in look(boxes) for name in features}
    assert names <= set(FEATURE_WEIGHTS)


def test_the_command(cli, tmp_path):
    assert cli("article", "-", stdin=page(PROSE)).out == "Kinds of tea\n\n" + "\n".join(LINES) + "\n"
    cli("article", "-", "-o", "a.md", stdin=page(PROSE))
    assert (tmp_path / "a.md").read_text("utf-8") == "\n\n".join(["# Kinds of tea", *LINES]) + "\n"
    assert json.loads(cli("article", "-", "-f", "jsonl", stdin=page(PROSE)).out) == {
        "title": "Kinds of tea",
        "author": "The Tea Desk",
        "published": "2024-03-05",
        "text": "\n".join(LINES),
    }


def test_the_command_names_the_likely_cause(cli):
    done = cli("article", "-", stdin=f"{MENU}<form><input type=password></form>")
    assert (done.returncode, done.out) == (1, "")
    assert "no article on this page; it asks for a login" in done.err


def test_a_crawl_gives_a_record_for_each_page_with_an_article(cli, serve):
    server = serve(
        {
            "/": "<a href=/tea>Tea</a> <a href=/shelf>Shelf</a>",
            "/tea": f"<title>Tea</title><h1>Tea</h1>{PROSE}",
            "/shelf": "<p>Jam",
        }
    )
    done = cli("crawl", server.url, "--article", "--delay", "0")
    [row] = csv.DictReader(done.out.splitlines(keepends=True))
    assert (done.returncode, row["url"], row["text"]) == (0, server.url + "/tea", "\n".join(LINES))
    assert "leave out --rows and --field" in cli("crawl", server.url, "--article", "--field", "a=b").err


def test_a_crawl_that_finds_no_article_says_where_to_look(cli, serve):
    done = cli("crawl", serve({"/": "<p>Jam"}).url, "--article", "--delay", "0")
    assert done.returncode == 1
    assert "`explain article URL`" in done.err


def test_explain(cli):
    lines = cli("explain", "article", "-", stdin=page(PROSE + "<footer>© Us</footer>")).out.splitlines()
    assert sum(line.startswith("+") for line in lines) == 4
    assert "in <footer> -" in next(line for line in lines if "©" in line)
    assert lines[-1] == "Kept 4 of 6 blocks."
    assert "no article" in cli("explain", "article", "-", stdin=MENU).out


@pytest.mark.parametrize(
    ("extra", "kept"),
    [
        ("<a href=#pots>¶</a>", ""),
        ("<span>[<a href=?action=edit>edit</a>]</span>", ""),
        ("<span>[<a href=?action=edit>Bearbeiten</a>]</span>", ""),
        (" <span>[draft]</span>", " [draft]"),
    ],
)
def test_a_headings_own_controls_are_left_out(extra, kept):
    story = "<p>Warm the pot before the leaves go in, and let them stand for four minutes or so.</p>" * 3
    assert f"\nPots{kept}\n" in ss.article(f"<article>{story}<h2>Pots{extra}</h2>{story}</article>").text


@pytest.mark.parametrize(
    "code",
    [
        "<table><tr><td class=gutter><pre>1\n2</pre><td><pre>if tea:\n    pour()</pre></table>",
        "<table><tr><td><pre><span style='user-select:none'>1\n2</span></pre><td><pre>if tea:\n    pour()</pre></table>",
        "<pre><span class=linenos>1</span>if tea:\n<span class=linenos>2</span>    pour()</pre>",
    ],
)
def test_line_numbers_are_no_part_of_the_text(code):
    prose = "<p>" + "Warm the pot before the leaves go in. " * 6 + "</p>"
    found = ss.article(f"<article>{prose}{code}{prose}</article>")
    for text in found.text, found.markdown, ss.markdown(code):
        assert "if tea:\n    pour()" in text
        assert "1" not in text


def test_a_logo_is_no_title():
    top = "<title>goods:kettle [Town Wiki]</title><h1 class=logo><a href=/wiki?id=start>Town Wiki</a></h1>"
    assert (
        ss.article(top + "<main><h1>Amber kettle</h1><p>Warm the pot before the leaves go in.").title
        == "Amber kettle"
    )


def test_a_short_post_has_its_footers_byline_and_not_its_comments():
    story = "The hinge was replaced in 1987, but everything else is original."
    found = ss.article(
        f"<main><h1>Teapot</h1><div class=entry-content><p>{story}</div>"
        "<footer class=entry-footer><span class=byline>By <a rel=author href=/bob>Bob Ortiz</a></span></footer>"
        "<div class=wp-block-comments><p>I had one like this as a child, and I would love to know where it was made."
        "<p>Your email address will not be published. Required fields are marked.</div></main>"
    )
    assert (found.text, found.author) == (story, "Bob Ortiz")


def test_a_post_whose_class_mentions_comments_is_kept():
    story = (
        "<p>Warm the pot before the leaves go in, and let the water cool a little, or the tea is bitter." * 5
    )
    page = (
        f"<h1>Blog</h1><article class='post has-comments'><h2>Tea</h2><div class=entry-content>{story}</div>"
    )
    assert ss.article(page).text.count("Warm the pot") == 5
