"""A page's main content, and who wrote it when."""
