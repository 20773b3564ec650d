"""What people bring from requests and BeautifulSoup fails with our name for it."""

import copy
import inspect
import pickle
import re

import pytest
from conftest import EDITION

import stdscrape as ss


@pytest.mark.parametrize(
    ("name", "ours"),
    [
        ("get_text", ".text"),
        ("string", ".raw_text"),
        ("find_next_sibling", ".text_after"),
        ("find_parent", "closest"),
        ("title", ".find('title')"),
    ],
)
def test_a_borrowed_name_of_a_node_gives_ours(name, ours):
    page = ss.parse("<p>Tea")
    for node in (page, page.find("p")):
        with pytest.raises(AttributeError, match=re.escape(ours)):
            getattr(node, name)
        assert not hasattr(node, name) and name not in dir(node) and "select" in dir(node)
        assert not hasattr(type(node), "__getattr__")  # it would slow every attribute


def test_calling_a_node_and_string_give_ours():
    with pytest.raises(TypeError, match="find_all"):
        ss.parse("<a>")("a")
    with pytest.raises(TypeError, match="use text="):
        ss.parse("<a>").find(string="a")


@pytest.mark.skipif(bool(EDITION), reason="one file has no module __getattr__")
def test_a_borrowed_name_of_the_package_gives_ours():
    with pytest.raises(AttributeError, match=r"parse\(source\)"):
        ss.BeautifulSoup("<p>", "lxml")
    assert not hasattr(ss, "exceptions")


def test_responses_and_sessions_give_ours_and_a_response_still_pickles(site):
    reply = ss.get(site.url + "/chart")
    for name in ("ok", "raise_for_status"):
        with pytest.raises(AttributeError, match="check=False"):
            getattr(reply, name)
    assert pickle.loads(pickle.dumps(reply)).text == copy.deepcopy(reply).text == reply.text
    with pytest.raises(AttributeError, match="headers= to Session"):
        ss.Session().headers = {"User-Agent": "lost"}


@pytest.mark.parametrize(
    ("keyword", "ours"),
    [
        ("verify", "ca_file="),
        ("allow_redirects", "follow_redirects="),
        ("stream", "download"),
        ("cookies", ".set"),
    ],
)
def test_a_borrowed_keyword_gives_ours(site, keyword, ours):
    for get in (ss.get, ss.Session().get):
        with pytest.raises(TypeError, match=ours):
            get(site.url, **{keyword: {}})
    assert keyword not in inspect.signature(ss.Session.request).parameters


def test_a_pair_of_timeouts_is_refused(site):
    with pytest.raises(ValueError, match="whole attempt"):
        ss.get(site.url, timeout=(3, 10))


def test_a_class_is_not_taken_for_a_list_of_letters():
    written = ss.parse("<p class='stars Three'>").find("p")["class"]
    assert (written, written[:5], written.split()) == ("stars Three", "stars", ["stars", "Three"])
    for as_a_list in (lambda: written[1], lambda: " ".join(written)):
        with pytest.raises(TypeError):
            as_a_list()
    assert ss.save([{"class": written}], "a.csv") == ss.save([{"class": written}], "a.xlsx") == 1
    assert ss.typed([{"class": written}]) == [{"class": "stars Three"}]
