"""Find a page's lists and their columns, with no selectors. finder.py is the way in.

The rows: groups.py gathers elements that are built alike, ranking.py scores the groups, and
members.py writes a selector for the best. The columns: alignment.py lines up the rows' parts,
values.py picks those that hold data, and columns.py names them as fields.

The thresholds in this folder are round numbers, chosen by their scores on labelled list pages
and news articles (docs/conformance.md). None comes from a standard.
"""
