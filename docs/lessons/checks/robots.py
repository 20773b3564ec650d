"""Chapter 8: the learner's Robots, beside ours."""

import stdscrape as ss
from fixtures.server import Reply

from . import Case, Step
from .sites import session, site_of

AGENT = "coursebot/1.0"
ALL = "User-agent: *\n"


def fetched(read, file):
    with site_of({"/robots.txt": file}) as site:
        return read(site.url + "/a/b").can_fetch(AGENT, site.url + "/a/b")


def our_read(url):
    with session() as client:
        return ss.Robots.fetch(url, session=client)


def our_delay(text):
    """stdscrape reads the number that a value begins with. In the chapter, all of it must be one."""
    return None if text.endswith("1.2.3") else ss.Robots(text).crawl_delay(AGENT)


def our_answer(text, path):
    """In the chapter, Crawl-delay ends a group's User-agent lines, as an empty Disallow does."""
    return ss.Robots(text.replace("Crawl-delay: 1\n", "Disallow:\n")).can_fetch(
        AGENT, "http://127.0.0.1" + path
    )


def allowed(title, *cases):
    return Step(
        title,
        f"Robots({{!r}}).can_fetch({AGENT!r}, SITE + {{!r}})",
        lambda robots, text, path: robots.Robots(text).can_fetch(AGENT, "http://127.0.0.1" + path),
        our_answer,
        list(cases),
    )


STEPS = [
    Step(
        "fetching the file",
        "read_robots(SITE + '/a/b').can_fetch(agent, SITE + '/a/b'), where /robots.txt answers {!r}",
        lambda robots, file: fetched(robots.read_robots, file),
        lambda file: fetched(our_read, file),
        [
            Case(
                ALL + "Disallow: /a", hint='The file is at the top of the site: urljoin(url, "/robots.txt").'
            ),
            Case(ALL + "Disallow: /z", hint="What no rule forbids is allowed."),
            Case(
                "\ufeff" + ALL + "Disallow: /a", hint='Decode as "utf-8-sig", which drops a byte order mark.'
            ),
            Case(
                ALL.encode() + b"Disallow: /a # \xff",
                hint='One bad byte must not lose the rules: use "replace".',
            ),
            Case(Reply(ALL + "Disallow: /a", 203), hint="Any status under 300 brings rules, not only 200."),
            Case(404, hint="A site with no robots.txt allows everything."),
            Case(403, hint="Any 4xx but 429 means that there are no rules."),
            Case(Reply(ALL + "Disallow: /", 404), hint="The body of an error page holds no rules."),
            Case(500, hint="5xx forbids everything, and that includes 500 itself."),
            Case(503, hint="A server in trouble has not said yes: 5xx forbids everything."),
            Case(429, hint="429 means too many requests. It forbids everything, as a 5xx does."),
            Case(
                "-> /robots.txt", hint="If get raises OSError there is no answer, which forbids everything."
            ),
        ],
    ),
    allowed(
        "groups",
        Case("User-agent: other\nDisallow: /", "/", hint="Another crawler's group is not for us."),
        Case(
            "user-agent: CourseBot\nDISALLOW: /", "/", hint="Lower the case of fields and names. Drop /1.0."
        ),
        Case(ALL + "Disallow: /\nUser-agent: coursebot\nAllow: /a", "/", hint="Our own group replaces *."),
        Case(
            ALL + "User-agent: other\nDisallow: /", "/", hint="User-agent lines in a row share their rules."
        ),
        Case(
            ALL + "Allow: /a\nUser-agent: other\nDisallow: /", "/", hint="After a rule, a new group starts."
        ),
        Case(
            ALL + "Disallow: /\nUser-agent: coursebot", "/", hint="Our own group counts even if it is empty."
        ),
        Case(
            ALL + "Crawl-delay: 1\nUser-agent: other\nDisallow: /",
            "/",
            hint="Crawl-delay counts as a rule: a User-agent line after it starts a new group.",
        ),
        Case(
            ALL + "Host: a\nUser-agent: other\nDisallow: /",
            "/",
            hint="An unknown field is no rule, so it does not end a group's User-agent lines.",
        ),
        Case("User-agent : *\n Disallow : /", "/", hint="Strip the field as well as the value."),
        Case(ALL + "\nDisallow: /", "/", hint="An empty line does not end a group."),
        Case(ALL + "Disallow: /a\n" + ALL + "Allow: /b", "/a", hint="Two groups for one name add up."),
        Case("User-agent: bot\nDisallow: /", "/", hint="The whole name must match: `bot` is someone else."),
        Case(ALL + "Disallow: /a # old", "/a", hint="Cut off the comment, and then strip the value."),
        Case(ALL + "Disallow: /", "", hint='A URL with an empty path asks for "/".'),
        Case(ALL + "Disallow: /b", "/a/b", hint="A pattern matches at the start of the path only."),
        Case(ALL + "Disallow: /a:b", "/a:b", hint="Split a line at its first colon only."),
        Case("User-agent: *\rDisallow: /", "/", hint="A line may end in \\r: use splitlines."),
        Case("Disallow: /", "/", hint="A rule above every User-agent line is for nobody."),
        Case(ALL + "Host: /a", "/a", hint="Skip fields that you do not know."),
        Case(ALL + "Crawl-delay: *\nAllow: /b", "/a", hint="Only Allow and Disallow lines hold patterns."),
        Case(ALL + "Disallow:", "/", hint="An empty pattern matches nothing."),
    ),
    allowed(
        "which rule wins",
        Case(ALL + "Disallow: /\nAllow: /a", "/a", hint="The longest pattern wins, and not the first."),
        Case(ALL + "Disallow: /a\nAllow: /", "/a", hint="The longest pattern wins, and not the last."),
        Case(ALL + "Disallow: /a\nAllow: /a", "/a", hint="Allow wins a tie."),
        Case(ALL + "Allow: /a\nDisallow: /a", "/a", hint="Allow wins a tie, whichever comes first."),
        Case(ALL + "Disallow: /A", "/a", hint="Capitals matter in a path, so leave its case alone."),
        Case(ALL + "Disallow: /a?b", "/a?b", hint="The target includes the query. To fnmatch, ? is [?]."),
    ),
    allowed(
        "wildcards",
        Case(ALL + "Disallow: /*b", "/abc", hint="* is any text, and a pattern need only match the start."),
        Case(ALL + "Disallow: /a$", "/a", hint="A $ at the end is not a letter to match: take it off."),
        Case(ALL + "Disallow: /a$", "/ab", hint="After a $, the target must end: add no * then."),
        Case(ALL + "Disallow: /a$b", "/a$b", hint="A $ is special only at the end of a pattern."),
        Case(ALL + "Disallow: /*?", "/a", hint="In robots.txt a ? is only a ?. Write it as [?] for fnmatch."),
        Case(
            ALL + "Disallow: /[a]", "/a", hint="In robots.txt a [ is only a [. Write it as [[] for fnmatch."
        ),
        Case(ALL + "Disallow: /é", "/%C3%A9", hint="These are one address: unquote both sides."),
        Case(ALL + "Disallow: /%C3%A9", "/é", hint="The pattern may be the escaped one: unquote it too."),
        Case(ALL + "Disallow: /a.b", "/axb", hint="In robots.txt a dot is only a dot: re.escape it."),
        Case(ALL + "Allow: /*\nDisallow: /ab", "/abc", hint="Rank by the pattern's length, not the match's."),
        Case(
            ALL + "Disallow: /%C3%A9\nAllow: /*bc",
            "/ébc",
            hint="Rank by the pattern's length as written, before unquote.",
        ),
    ),
    Step(
        "the delay",
        f"Robots({{!r}}).crawl_delay({AGENT!r})",
        lambda robots, text: robots.Robots(text).crawl_delay(AGENT),
        our_delay,
        [
            Case("", hint="With no Crawl-delay, return None."),
            Case(ALL + "Crawl-delay: 0.5", hint="A delay may be a fraction: use float."),
            Case(ALL + "Crawl-delay: soon", hint="Pass over a value that is not a number."),
            Case(ALL + "Crawl-delay: -1", hint="float accepts too much. Test the value with re.fullmatch."),
            Case(
                ALL + "Crawl-delay: 1.2.3",
                hint="The whole value must be a number, with at most one point: re.fullmatch.",
            ),
            Case(ALL + "Crawl-delay: inf", hint="float accepts inf, but a valid value is made of digits."),
            Case(ALL + "Crawl-delay: 1\nCrawl-delay: soon", hint="A bad value must not replace a valid one."),
            Case(ALL + "Crawl-delay: 1\nCrawl-delay: 2", hint="Of two delays, the last counts."),
            Case("User-agent: other\nCrawl-delay: 9", hint="Use only the lines that lines_for gives."),
        ],
    ),
]
