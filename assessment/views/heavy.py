"""Keeping a lead's large reports from crowding out the assessors."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

_turn = threading.Lock()


def one_at_a_time(view: Callable[P, R]) -> Callable[P, R]:
    """Side by side they would be no faster, since Python computes on one core, and each would hold its own tables."""

    @wraps(view)
    def waiting(*args: P.args, **kwargs: P.kwargs) -> R:
        with _turn:
            return view(*args, **kwargs)

    return waiting
