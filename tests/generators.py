"""Seeded generators of input, for the property tests and for tests/bench/differential.py."""

TAGS = """a b i font nobr p div span ul li dd dt h1 h2 table tbody thead tr td th caption colgroup col
form input button select option optgroup textarea title script style pre br hr img object template
svg math mi desc foreignObject annotation-xml g ruby rt head body html frameset frame noscript xmp
plaintext x-y""".split()
ATTRIBUTES = [
    "",
    "",
    "",
    " id=a",
    " class='a b'",
    ' type="hidden"',
    " color=red",
    " x",
    "/",
    " encoding=text/html",
]
TEXTS = [
    "x",
    " ",
    "\n",
    "y z",
    "&amp;",
    "&notit",
    "<",
    "<!--c-->",
    "<!--",
    "-->",
    "</>",
    "<![CDATA[d]]>",
    "\0",
    "<!DOCTYPE html>",
]


def tag_soup(rng, tags=TAGS):
    few = rng.sample(tags, rng.randint(2, 9))  # so that tags meet their own kind

    def piece():
        roll = rng.random()
        if roll < 0.5:
            return f"<{rng.choice(few)}{rng.choice(ATTRIBUTES)}>"
        return f"</{rng.choice(few)}>" if roll < 0.8 else rng.choice(TEXTS)

    return "".join(piece() for _ in range(rng.randint(1, 30)))


def xml_tree(rng, depth=0):
    name = rng.choice("abc")
    attrs = "".join(f' {key}="{rng.choice(["1", "2", "x y", ""])}"' for key in "jk" if rng.random() < 0.4)
    inside = "".join(
        xml_tree(rng, depth + 1) if rng.random() < 0.65 else rng.choice(["t", "3", " u ", "<!--c-->"])
        for _ in range(rng.randint(0, 4 - depth) + (depth == 0))
    )
    return f"<{name}{attrs}>{inside}</{name}>"


AXES = """child descendant descendant-or-self parent ancestor ancestor-or-self following preceding
following-sibling preceding-sibling self""".split()


def xpath_nodes(rng, depth=0):
    def predicate():
        counting = rng.choice(["last()", "position() > 1", "position() = last() - 1"])
        return counting if rng.random() < 0.2 else xpath_value(rng, depth + 1)

    def step():
        axis = rng.choice(AXES) + "::" if rng.random() < 0.6 else ""
        tests = [f"[{predicate()}]" for _ in range(2) if depth < 2 and rng.random() < 0.25]
        return axis + rng.choice(["a", "b", "*", "*", "node()", "text()"]) + "".join(tests)

    path = rng.choice(["", "/", "//", "//", ".//"]) + step()
    path += "".join(rng.choice(["/", "//"]) + step() for _ in range(rng.randint(0, 2)))
    path += rng.choice(["", "", "", "/@j", "/@*", "/.."])
    if depth < 2 and rng.random() < 0.15:
        return f"({path} | {xpath_nodes(rng, depth + 1)})" + rng.choice(["", "[2]", "[last()]"])
    return path


def xpath_value(rng, depth=0):
    def value():
        return xpath_value(rng, depth + 1)

    roll = rng.random()
    if depth > 2 or roll < 0.3:
        return rng.choice(["1", "2", "'t'", "''", "@j", ".", "b"])
    if roll < 0.5:
        return xpath_nodes(rng, depth)
    if roll < 0.75:
        return f"({value()} {rng.choice('= != < >= + - * mod and or'.split())} {value()})"
    if roll < 0.85:
        return f"{rng.choice(['count', 'sum', 'name'])}({xpath_nodes(rng, depth)})"
    if roll < 0.93:
        return f"{rng.choice('not string number normalize-space string-length round'.split())}({value()})"
    return (
        f"{rng.choice('contains starts-with substring substring-after concat'.split())}({value()}, {value()})"
    )


def css_selector(rng, depth=0):
    def compound():
        extras = [
            "",
            "",
            "",
            "[j]",
            "[k='1']",
            "[j~=x]",
            ":first-child",
            ":last-child",
            ":nth-child(2n+1)",
            ":nth-last-of-type(2)",
            ":empty",
        ]
        if depth < 2:
            extras += [
                f":{name}({css_selector(rng, depth + 1)})" for name in ("not", "is") if rng.random() < 0.3
            ]
        if depth == 0:
            extras.append(f":has({rng.choice(['', '> ', '+ ', '~ '])}{css_selector(rng, 2)})")
        return rng.choice("abc*") + rng.choice(extras)

    return compound() + "".join(
        rng.choice([" ", " > ", " + ", " ~ "]) + compound() for _ in range(rng.randint(0, 2))
    )


def mangle(rng, text, pieces):
    """The text with a few stretches cut out, repeated or replaced."""
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 0, 1, 3, 20, 9999])
        text = (
            text[:start]
            + rng.choice(["", text[start:end] * 2, rng.choice(pieces), rng.choice(pieces)])
            + text[end:]
        )
    return text
