"""Find the repeated items of a page, and their fields, with no selectors given."""
