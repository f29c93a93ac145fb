"""English plurals, for messages and pages."""


def counted(number: int, one: str, many: str | None = None) -> str:
    """`1 author`, `1,200 authors`. Give `many` where an s does not make it: `author was`, `authors were`."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
