"""Records as CSV, XLSX and Parquet."""
