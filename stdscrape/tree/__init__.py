"""The tag tree, and the ways to read and search it."""
