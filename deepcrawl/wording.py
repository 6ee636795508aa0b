"""Words for messages."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """'1 record', '1,024 records'."""
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"
