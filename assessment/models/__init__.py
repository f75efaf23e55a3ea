"""Tables, constraints and named querysets."""

from assessment.models.campaigns import Campaign, Import
from assessment.models.judgments import Judgment
from assessment.models.people import Assessor, Invitation
from assessment.models.records import Record
from assessment.models.runs import ResultList, Run
from assessment.models.systems import Harvested, System
from assessment.models.tasks import Batch, Pair, Task
from assessment.models.topics import Revision, Topic

__all__ = [
    "Assessor", "Batch", "Campaign", "Harvested", "Import", "Invitation", "Judgment", "Pair", "Record",
    "ResultList", "Revision", "Run", "System", "Task", "Topic",
]  # fmt: skip
