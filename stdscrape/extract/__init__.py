"""Readers that turn a page into plain data. Each takes a source or a parsed node."""
