"""Small pages that several test files read."""

import stdscrape as ss

URL = "https://example.org/shop/"


def page_at_url(markup):
    return ss.parse(markup, url=URL)


# For finding and moving about.
GOODS = """<ul id=goods><li class="item new" data-id=1>Tea <a href=/t>more</a></li>
<li class=item data-id=2>Jam</li> <li class=sold>Oil</li></ul><p></p>"""

# For CSS and XPath: each element has an id, so that a result is short to write.
QUERIED = ss.parse(
    """<!DOCTYPE html><div id=d lang=en-GB><h2 id=h>Blue
    pot</h2><p id=p1 class="a b">1</p><p id=p2 class=a:b title=X>2 <a id=a href=x.HTML>z</a></p>
    <p id=p3 class=a></p></div><svg id=s><clipPath id=c viewBox="0"/></svg>
    <fieldset id=f disabled><input id=i type=RADIO checked></fieldset>
    <select id=l><option id=o1><option id=o2></select>"""
)


def ids(elements):
    return " ".join(element["id"] for element in elements)


# For finding lists.
NAMES = ["Green tea", "Plum jam", "Olive oil", "Rye bread", "Sea salt", "Wild rice"]


def good(n, extra=""):
    return (
        f'<div class="good post-{n}"><a href="/g/{n}"><img src="/{n}.jpg"></a>'
        f'<h3><a href="/g/{n}">{NAMES[n]}</a></h3><span class="cost">${n + 1}.50</span>{extra}'
        '<a class="buy" href="#">Add to cart</a></div>'
    )


MENU = "<ul>" + "".join(f"<li><a href=/m{n}>Section {n}</a>" for n in range(8)) + "</ul>"


def between_menus(content):
    return f"<nav>{MENU}</nav><div id=content>{content}</div><footer>{MENU}</footer>"


SHOP = between_menus("".join(map(good, range(6))))
