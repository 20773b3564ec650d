"""The command line. Data goes to stdout and all else to stderr.

A command imports what it needs when it runs: starting Python and importing is most of the time
that one page takes.
"""
