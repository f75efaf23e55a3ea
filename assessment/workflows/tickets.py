"""A ticket says which task was shown to whom, under which wording of its topic.

It travels with the record and comes back with the grade. So a grade lands on the record that was on screen,
and counts only under the account that saw it.
"""

import hashlib
import hmac

from assessment.models import Assessor


def _signature(assessor: Assessor, text: str) -> str:
    return hmac.new(assessor.secret.encode(), text.encode(), hashlib.sha256).hexdigest()[:20]


def issue(assessor: Assessor, task_id: int, revision: int) -> str:
    text = f"{task_id}.{revision}"
    return f"{text}.{_signature(assessor, text)}"


def read(assessor: Assessor, ticket: str) -> tuple[int, int] | None:
    """The task's primary key and the revision, if the ticket is this assessor's."""
    text, _, signature = ticket.rpartition(".")
    if not ticket.isascii() or not hmac.compare_digest(signature, _signature(assessor, text)):
        return None
    task_id, revision = text.split(".")
    return int(task_id), int(revision)


def badge(assessor: Assessor) -> str:
    """Names the assessor in the browser's storage, where other campaigns and people may have theirs."""
    return _signature(assessor, "badge")
