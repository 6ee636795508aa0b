"""OXPath: XPath with actions, the Kleene star and extraction markers."""

from deepcrawl.oxpath.language.errors import WrapperError
from deepcrawl.oxpath.wrapper import Wrapper

__all__ = ["Wrapper", "WrapperError"]
