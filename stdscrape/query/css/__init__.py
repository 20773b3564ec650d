"""CSS selectors: compiler.py reads one into filters, which matcher.py and pseudo.py have."""
