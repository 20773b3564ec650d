"""Serve a site that is one function, or a dict by path and query, inside a `with` block."""

import csv
from contextlib import contextmanager
from dataclasses import replace

from fixtures.server import Reply, Server

JSON = {"Content-Type": "application/json"}


@contextmanager
def serving(app):
    """Gives the site's URL. A reply is a body, (status, headers, body), or None for a 404.

    A request's `body` is text. A function is not asked for robots.txt.
    """

    def answer(request):
        if callable(app):
            reply = (
                None if request.path == "/robots.txt" else app(replace(request, body=request.body.decode()))
            )
        else:
            reply = app.get(request.target)
        status, headers, body = (
            (404, {}, "") if reply is None else reply if isinstance(reply, tuple) else (200, {}, reply)
        )
        others = {name: value for name, value in headers.items() if name != "Content-Type"}
        return Reply(body, status, others, headers.get("Content-Type", "text/html"))

    with Server({"*": answer}) as server:
        yield server.url


def saved(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
