"""Feeds and sitemaps, and the broken XML that comes with them."""
