"""Reads the file of `-a values=`."""

from deepcrawl.wishes.files import load_wishes

__all__ = ["load_wishes"]
