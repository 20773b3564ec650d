"""Everything that guesses: lists, their columns, the next link and the article. Each is scored on real pages."""
