"""A Pelican blog in its default theme, whose paged index gives the newest post a place of its own."""

from books import BOOKS, PAGE, truth
from run import Job

POST = "Title: {title}\nSlug: {slug}\nDate: {published}\nAuthor: {author}\nCategory: {genre}\n\n{summary}\n"


def start(stage):
    stage.write(
        "settings.py",
        f"SITENAME, SITEURL, TIMEZONE, DEFAULT_PAGINATION = 'Shop', '{stage.url}', 'UTC', {PAGE}",
    )
    for book in BOOKS:
        stage.write(f"content/{book['slug']}.md", POST.format(**book))
    stage.run("pelican", "content", "--settings", "settings.py", "--output", "site")
    stage.serve_files("site")


LINK = "URL/{slug}.html"
JOBS = [
    Job("records / --next", truth("{title}", LINK, "{author}", "{genre}", "{summary}")),
    Job("records / --next --detail link --field 'body=.entry-content > p'", truth("{title}", "{summary}")),
    Job("records /archives.html", truth("{title}", LINK)),
    Job("crawl /", truth(LINK), others=True),
    Job("crawl / --match /book- --field title=h1.entry-title", truth(LINK, "{title}")),
    Job("crawl / --match /book- --article", truth(LINK, "{title}", "{author}")),
]
