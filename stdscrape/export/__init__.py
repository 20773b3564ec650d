"""Write records to files: text formats, Excel workbooks and SQLite."""
