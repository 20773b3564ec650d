"""The pages of one list."""
