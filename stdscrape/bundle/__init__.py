"""Write the parts of the package that a job needs as one file, to copy where nothing can be installed.

1. script.py finds the names that a script uses, and parts.py the optional parts that its calls need.
2. reach.py follows those names through the package, which modules.py reads. This is "tree shaking".
3. one_file.py joins the code that was reached, and editions.py writes it in the form that was asked for.
"""
