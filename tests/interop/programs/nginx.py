"""nginx's directory indexes, as HTML and as JSON."""

import os

from books import BOOKS, GENRES, truth
from run import Job
from stage import need

CONFIG = """
daemon off; pid nginx.pid; events {}
http {
    access_log off; types { text/plain txt; }
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    server {
        listen 127.0.0.1:%d; root files; autoindex on;
        location /json/ { alias files/all/; autoindex_format json; }
    }
}
"""


def write_files(stage):
    """Each book is a file of `pages` bytes: in all/, and again in its genre's folder under genres/."""
    for book in BOOKS:
        for folder in ("all", f"genres/{book['genre']}"):
            text = f"{book['summary']}\n".ljust(book["pages"], "\n")
            os.utime(stage.write(f"files/{folder}/{book['slug']}.txt", text), (1614834360, 1614834360))


def start(stage):
    nginx = need("nginx")
    write_files(stage)
    stage.write("nginx.conf", CONFIG % stage.port)
    stage.leave_root()
    stage.serve(nginx, "-p", stage.folder, "-c", "nginx.conf", "-e", "stderr")


NAME, LINK = "{slug}.txt", "URL/all/{slug}.txt"
# These suit any server's indexes.
TREE_JOBS = [
    Job("crawl /genres/", truth("URL/genres/{genre}/{slug}.txt"), others=True),
    Job(r"crawl /genres/ --match '/genres/.*\.txt'", truth("URL/genres/{genre}/{slug}.txt")),
    Job("download /all/ --links 'a[href$=txt]' -o saved", truth(NAME, "{summary}")),
    Job("download /genres/ --recursive -o tree", truth("genres/{genre}/{slug}.txt", "{summary}")),
    Job("download /genres --recursive -o tree", truth("genres/{genre}/{slug}.txt", "{summary}")),  # a rerun
]
JOBS = [
    Job("records /all/", truth(NAME, LINK, "04-Mar-2021 05:06", "{pages}")),
    Job("records /genres/", [[f"{genre}/", f"URL/genres/{genre}/"] for genre in GENRES]),
    Job("records /json/", truth(NAME, "{pages}")),
    *TREE_JOBS,
]
