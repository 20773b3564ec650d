"""Tables: grid.py lays the cells out, cells.py reads them, header.py finds the header, furniture.py
the other rows that are not data, groups.py the headings between rows, and reader.py joins these.
cell_links.py adds the cells' URLs."""
