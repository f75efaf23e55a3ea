"""Tables, constraints and named querysets."""

from assessment.models.budgets import Budget
from assessment.models.campaigns import Campaign, Import
from assessment.models.jobs import Job, UploadPart
from assessment.models.judgments import Judgment
from assessment.models.people import Assessor, Invitation, SignInAttempt
from assessment.models.records import Duplicate, Record
from assessment.models.releases import Release, Token
from assessment.models.runs import ResultList, Run
from assessment.models.systems import Harvested, System
from assessment.models.tasks import Batch, Pair, Task
from assessment.models.topics import Revision, Topic
from assessment.models.translations import Lexicon, Query, Stem, Term

__all__ = [
    "Assessor", "Batch", "Budget", "Campaign", "Duplicate", "Harvested", "Import", "Invitation", "Job", "Judgment",
    "Lexicon", "Pair", "Query", "Record", "Release", "ResultList", "Revision", "Run", "SignInAttempt", "Stem", "System",
    "Task", "Term", "Token", "Topic", "UploadPart",
]  # fmt: skip
