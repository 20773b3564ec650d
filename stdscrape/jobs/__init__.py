"""Whole jobs, for Python and the command line alike. Start with scrape.py, and then job.py.

A `Job` gets the pages of some sources, and a `Reader` takes the records from each:

    list_reader.py   the items of a list in HTML or JSON; details.py adds each item's own page
    table_reader.py  the rows of one table
    paginate.py      the pages themselves

mirror.py saves a site in a folder (file_tree.py), as files (site_files.py) or Markdown (site_markdown.py).
"""
