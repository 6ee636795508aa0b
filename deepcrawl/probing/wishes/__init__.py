"""Reads the file of `-a values=`."""
