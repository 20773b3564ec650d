"""Feeds and sitemaps, and the dates and broken XML that come with them."""
