"""Fetching many pages, politely: robots.txt, pagination, sitemaps and the crawler."""
