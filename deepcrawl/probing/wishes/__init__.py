"""Reads the file of `-a values=`."""

from deepcrawl.probing.wishes.files import load_wishes

__all__ = ["load_wishes"]
