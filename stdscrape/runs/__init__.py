"""What every run over many pages shares, whether it is a crawl, a paged list or several sources.

scheduler.py    decides which request goes out next, and hands it to one of workers.py's threads
fetcher.py      makes the request, after asking robots.py, and gives its Outcome: a Page, or why not
error_pages.py  decides whether a page that came with status 200 is really an error page
report.py       counts the outcomes, and says whether the run is whole
"""
