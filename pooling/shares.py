"""Dividing one language's open work among those who read it."""

from collections.abc import Sequence

# What they have done, and the most they can do in all: nobody judges a pair twice.
Reader = tuple[int, int]


def share_left(reader: Reader, readers: Sequence[Reader], remaining: int) -> int:
    """What is left for one of the `readers` if all are to end with the same total, as far as they can."""
    # The common total rises like water. A reader takes part from what they have done until their ceiling.
    level = taking_part = 0
    for mark, change in sorted([(done, 1) for done, _ in readers] + [(most, -1) for _, most in readers]):
        work = (mark - level) * taking_part
        if work >= remaining:
            level += -(-remaining // taking_part) if remaining > 0 else 0
            break
        level, taking_part, remaining = mark, taking_part + change, remaining - work
    done, most = reader
    return max(0, min(level, most) - done)
