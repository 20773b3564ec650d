"""Markdown from a page: blocks.py writes the blocks, inline.py the text in them, and code.py reads code."""
