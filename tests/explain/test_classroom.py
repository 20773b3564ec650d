"""The page that plays the parser's steps: what it shows is what the parser did."""

import json
import random
import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from commands import run

import stdscrape as ss


def test_the_classroom_page_keeps_scraped_markup_as_text():
    markup = "\n<b title='\"><img src=x>'>1<p></pre><script>alert(1)</script></b><svg onload=f()><!--<script>"
    run("explain", "tree", "-", "--html", "-o", "tree.html", stdin=markup)
    page = ss.parse(Path("tree.html"))
    assert page.select("img, svg, b, i, [onload], [src]") == []
    assert page.find("pre").raw_text == markup
    assert "adoption agency" in page.find("ol").raw_text
    data, player = (script.raw_text for script in page.find_all("script"))
    assert "<" not in data and len(json.loads(data)["steps"]) == len(page.select("pre span"))
    policy = page.select("[http-equiv]")[0]["content"]
    assert policy.endswith(f"script-src 'sha256-{b64encode(sha256(player.encode()).digest()).decode()}'")


def classroom_steps(markup):
    assert run("explain", "tree", "-", "-o", "tree.html", stdin=markup).returncode == 0
    page = Path("tree.html").read_text("utf-8")
    return json.loads(re.search('"application/json">(.*)</script>', page)[1])["steps"]


def replayed(lists, number):
    """A node's contents, from the lists that the classroom page's script keeps."""
    parts = []
    for child in lists.get(("children", number), []):
        if isinstance(child, int):
            parts.append(f"{lists['tag', child][0]}{replayed(lists, child)}</>")
        else:
            parts.append(child if isinstance(child, str) else "<!>")
    return "".join(parts)


def parsed(node):
    parts = []
    for child in getattr(node, "content", node).nodes:
        if isinstance(child, ss.Element):
            parts.append(f"{child!r}{parsed(child)}</>")
        else:
            parts.append(child if isinstance(child, str) else "<!>")
    return "".join(parts)


NAMES = """html head body p div a b i nobr table tr td caption colgroup col form select option selectedcontent
    template svg math desc li h1 h2 br input frameset noscript title textarea script pre button""".split()
ODD = [*"<!-- --> <![CDATA[ ]]> <? </ < > </> <a'x=' <!doctype> <plaintext>".split(), "<p x='", "</p ", " "]


def soup(chance, length):
    for number in range(length):
        name = chance.choice(NAMES)
        yield chance.choice(
            [f"<{name}>", f"<{name}>", f"<{name} k{number % 3}>", f"</{name}>", "x", chance.choice(ODD)]
        )


def test_the_last_step_has_the_tree_that_parse_builds():
    chance, whole = random.Random(1), 0
    for _ in range(300):
        markup, lists = "".join(soup(chance, 25)), {}
        for step in classroom_steps(markup):
            for part, number, keep, added in step["changes"]:
                lists.setdefault((part, number), [])[keep:] = added
        ours, real = (text.replace(" ", "") for text in (replayed(lists, 0), parsed(ss.parse(markup))))
        assert ours == real or "..." in ours, markup  # long text is shortened
        whole += ours == real
    assert whole > 200


def test_a_page_that_needs_no_repairs_loses_no_text():
    chance, sound = random.Random(2), 0
    for _ in range(300):
        markup = "<html><head></head>" + chance.choice(["<body>", "<body>", "<frameset>"])
        markup += "".join(soup(chance, 2)) + "(words)" + chance.choice(["", ">", "</body></html>"])
        if not any(step["repairs"] for step in classroom_steps(markup)):
            sound += 1
            assert "(words)" in ss.parse(markup).find("body").raw_text, markup
    assert sound > 10
