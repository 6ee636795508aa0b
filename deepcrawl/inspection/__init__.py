"""The Python API behind `deepcrawl inspect`."""

from deepcrawl.inspection.inspector import Inspection, Inspector, inspect

__all__ = ["Inspection", "Inspector", "inspect"]
