"""Crawling a whole site. Start with the loop in run.py.

crawler.py    `Crawler`: the settings, and the rules of rules.py
run.py        the loop: fetch a page, call its handlers, queue its links, store the result
frontier.py   the queue, and what became of every URL
following.py  which of a page's links to follow; sitemaps.py finds more
callbacks.py  the data and the handler that `Page.follow` sends with a link
state.py      the file that lets a crawl resume
"""
