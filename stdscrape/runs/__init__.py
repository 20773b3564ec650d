"""What every run over many pages shares."""
