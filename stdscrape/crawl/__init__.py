"""Fetching many pages, politely, and knowing whether a run got them all.

fetcher.py gets one page and gives its Outcome. The crawler, a paged list and a walk of sitemaps
all take their pages from it, and count them in a Report.

    a crawl       crawler.py has its settings, and run.py its loop. That takes URLs from frontier.py
                  by way of scheduler.py, finds more with following.py, and saves to state.py.
    a paged list  paginate.py has its loop. next_link.py or page_param.py turns the page,
                  contents.py reads it, and list_end.py says whether it was the last.
    sitemaps      sitemaps.py
"""
