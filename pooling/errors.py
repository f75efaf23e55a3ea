"""The error for a user's mistake, and the phrases that messages share."""

from collections.abc import Iterable


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show as it is."""

    def __init__(self, message: str, file: str = "", line: int | None = None, column: str = "") -> None:
        place = [file, f"line {line}" if line else "", f"column {quote(column)}" if column else ""]
        where = ", ".join(filter(None, place))
        super().__init__(f"{where}: {message}" if where else message)


def quote(value: object) -> str:
    """A user's value for a message: short, and with control characters made visible."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def some(values: Iterable[object], most: int = 5) -> str:
    quoted = [quote(value) for value in values]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
