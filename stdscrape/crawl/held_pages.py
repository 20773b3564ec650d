"""Keep back the pages that may be errors in disguise, until a crawl's end shows which are."""

from __future__ import annotations

from typing import Any

from ..runs.error_pages import SAME_EMPTY_PAGE, EmptyPages
from .frontier import DONE, EMPTY, Frontier, Job, Mark
from .rules import Rules


class HeldPages:
    """Every page that did not fail passes through here, to be settled or held."""

    def __init__(self, frontier: Frontier, rules: Rules) -> None:
        self.frontier = frontier
        self.rules = rules
        self.empty_pages = EmptyPages()
        self.empty_marks: dict[str, Mark] = {}  # stored already, as they have no records to take back
        self.held: dict[str, tuple[Job, list[Mark], list[Any]]] = {}  # by URL: what to store if it is sound
        self.asked_as: dict[str, str] = {}  # the URL that each held page is held under

    def settle(self, marks: list[Mark], records: list[Any]) -> list[Any]:
        for mark in marks:
            self.frontier.settle(mark)
            self.remember(mark)
        return records

    def remember(self, mark: Mark) -> None:
        if mark.outcome == EMPTY and mark.fingerprint:
            self.empty_pages.add(mark.url, mark.fingerprint, self.rules.cares_for(mark.url))
            self.empty_marks[mark.url] = mark
        elif mark.outcome == DONE:
            self.empty_pages.add_useful(mark.url, mark.fingerprint)

    def hold(self, job: Job, sameness: str, marks: list[Mark], records: list[Any]) -> list[Any]:
        """Store nothing of a doubtful page until the end. If we are killed, it is fetched again."""
        self.empty_pages.add(job.url, sameness, self.rules.cares_for(job.url))
        job.trip = None  # which has the replies that redirected it
        self.held[job.url] = job, marks, records
        if marks and marks[-1].outcome == DONE:
            self.asked_as[marks[-1].url] = job.url
        return []

    def add_records(self, mark: Mark, records: list[Any]) -> list[Any]:
        """More records from a page that is counted already. If it is held, so are they."""
        if mark.url in self.asked_as:
            _, held_marks, held_records = self.held[self.asked_as[mark.url]]
            held_marks[-1] = held_marks[-1]._replace(delivered=held_marks[-1].delivered + mark.delivered)
            held_records += records
            return []
        self.frontier.unsaved.append(mark)
        return records

    def judge(self) -> list[Any]:
        """Fail those that several URLs share, and return the records of the others."""
        for url in self.empty_pages.failed():
            if url in self.held:
                job, _, _ = self.held.pop(url)
                self.frontier.fail(url, None, SAME_EMPTY_PAGE, job.source)
            else:  # it was counted as done
                mark = self.empty_marks[url]
                self.frontier.report.done -= 1
                self.frontier.fail(url, mark.depth, SAME_EMPTY_PAGE, mark.source)
        return [record for _, marks, records in self.held.values() for record in self.settle(marks, records)]
