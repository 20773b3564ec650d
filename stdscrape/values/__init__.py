"""Plain values from the text that sites write: numbers, prices, dates, typed columns and loose JSON."""
