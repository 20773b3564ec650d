"""The `robots` command: whether robots.txt allows a URL."""

from ...url.masking import mask_url
from ..command import NETWORK, OUTPUT, ROBOTS_OPTIONS, Args, command
from ..fetching import robots_for
from ..output import emit


@command("robots URL...", *ROBOTS_OPTIONS, *OUTPUT, *NETWORK)
def run_robots(args: Args) -> int:
    """Say whether robots.txt allows a URL, and which line decides.

    example:
        stdscrape robots https://example.org/private/page --agent Googlebot
    """
    rows, has_failed = [], False
    for url, robots, agent in robots_for(args, args.words):
        verdict = robots.verdict(agent, url)
        has_failed |= bool(robots.problem)
        rows.append(
            {
                "url": mask_url(url),
                "verdict": "allowed" if verdict.allowed else "disallowed",
                "reason": verdict.reason,
                "delay": robots.delay(agent) or None,
            }
        )
    return emit(args, rows) or int(has_failed)
