"""Write the parts of the package that a job needs as one file, to copy where nothing can be installed.

script.py finds what a script names, parts.py what its literals rule out, reach.py what those names need,
and editions.py writes it out.
"""
