"""`paginate` with no selector for the next link."""

import stdscrape as ss


def pages_of(server):
    return [page.url.removeprefix(server.url) for page in ss.paginate(server.url + "/", delay=0)]


def test_paginate_guesses_and_a_guess_promises_no_rows(serve):
    pages = {"/": "<li>Cup</li><a href=/2>Next</a>", "/2": "<li>Jug</li><a href=/3>Next</a>", "/3": ""}
    assert pages_of(serve(pages)) == ["/", "/2"]


def test_a_list_that_began_with_rel_next_keeps_to_it(serve):
    pages = {
        "/": "<li>Cup</li><a rel=next href=/2>on</a>",
        "/2": "<li>Jug</li><a href=/3>Next</a>",
        "/3": "<li>Ad",
    }
    assert pages_of(serve(pages)) == ["/", "/2"]
