from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from assessment.models.campaigns import Campaign
from assessment.models.people import Assessor
from assessment.models.topics import Topic

POOLED = Q(rank__isnull=False) | Q(listed=True)
ADJUDICATED = Q(settled__revision__gte=F("topic__meaning_since"))


class PairQuerySet(models.QuerySet["Pair"]):
    def pooled(self) -> "PairQuerySet":
        return self.filter(POOLED)

    def adjudicated(self) -> "PairQuerySet":
        """Under the topic's present meaning."""
        return self.filter(ADJUDICATED)


class Pair(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pairs")
    topic = models.ForeignKey(Topic, models.PROTECT, related_name="pairs", db_index=False)
    record = models.TextField()  # An id, not a reference: a pair can be graded without its record.
    language = models.CharField(max_length=8, blank=True)  # The record's; empty while that is missing.
    rank = models.PositiveIntegerField(null=True)  # The best one within the pool's depth.
    listed = models.BooleanField(default=False)  # It came in a ready-made pool.
    chosen = models.BooleanField(default=False)  # Under a budget, only these are handed out.
    common = models.BooleanField(default=False)  # Everyone judges it.
    # The pair that is judged in its place, because both records are one publication.
    same_as = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+", db_index=False)
    settled = models.ForeignKey("Judgment", models.PROTECT, null=True, related_name="+", db_index=False)

    objects = PairQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "record"], name="pair_once")]

    def __str__(self) -> str:
        return f"{self.topic} {self.record}"

    def with_repeats(self) -> PairQuerySet:
        return Pair.objects.filter(Q(id=self.id) | Q(same_as=self.id), topic=self.topic_id)


class Batch(models.Model):
    """One slot of a topic's pairs in one language: what one mind should judge."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="batches")
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    language = models.CharField(max_length=8)
    slot = models.PositiveSmallIntegerField()
    owner = models.ForeignKey(Assessor, models.SET_NULL, null=True, related_name="+", db_index=False)
    size = models.IntegerField(default=0)
    remaining = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "language", "slot"], name="batch_once")]

    def __str__(self) -> str:
        return f"{self.topic} {self.language} {self.slot}"


class TaskQuerySet(models.QuerySet["Task"]):
    def main(self) -> "TaskQuerySet":
        """People's tasks of the main round on the original text: the only ones that make qrels."""
        return self.filter(round=Task.Round.MAIN, rendition="").exclude(assessor__is_model=True)

    def graded(self) -> "TaskQuerySet":
        return self.filter(state=Task.State.GRADED)

    def counted(self) -> "TaskQuerySet":
        """The grades that make the qrels."""
        return self.main().graded().filter(assessor__excluded=False)

    def personal(self) -> "TaskQuerySet":
        """Those that wait for one assessor, who can do them."""
        return self.filter(state__in=Task.PERSONAL, parked=False)

    def acceptable(self) -> "TaskQuerySet":
        """Stale grades on pairs that have no fresh one, which an old grade must never overturn."""
        fresh = Task.objects.counted().filter(pair=OuterRef("pair"))
        return self.filter(~Exists(fresh), state=Task.State.STALE)

    def release(self) -> int:
        return self.update(state=Task.State.OPEN, assessor=None, judgment=None)


class Task(models.Model):
    class State(models.IntegerChoices):
        OPEN = 0
        LEASED = 1
        GRADED = 2
        FLAGGED = 3  # As a broken record; it waits for the lead.
        WITHDRAWN = 4  # No longer wanted. It stays, since a grade for it may still arrive.
        ASSIGNED = 5  # To one assessor, for a round.
        STALE = 6  # Graded before the topic's meaning changed; its assessor is asked again.

    class Purpose(models.TextChoices):
        PRACTICE = "practice"
        COMMON = "common"
        REPEAT = "repeat"

    class Round(models.TextChoices):
        MAIN = "main"
        PRACTICE = "practice"
        REPEAT = "repeat"

    UNFINISHED = (State.OPEN, State.LEASED)
    PERSONAL = (State.ASSIGNED, State.STALE)
    REPEAT_AFTER = 24 * 3600
    SET_ASIDE, NOT_YET = -1, 1e18  # Values of `not_before`: skipped, and waiting for the first sighting.
    # Between two middle grades the lowest precedence wins: planned slots, then surplus, then imports by lot.
    SURPLUS_PRECEDENCE = 100
    IMPORTED_PRECEDENCE = 1000

    pair = models.ForeignKey(Pair, models.PROTECT, related_name="tasks", db_index=False)
    round = models.CharField(max_length=8, choices=Round, default=Round.MAIN)
    rendition = models.CharField(max_length=8, blank=True)  # A machine translation's language, or empty.
    # Both are empty where nobody planned the task: an imported grade, or a surplus one.
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="tasks", db_index=False)
    slot = models.PositiveSmallIntegerField(null=True)
    precedence = models.PositiveIntegerField()
    shuffle = models.IntegerField(default=0)
    state = models.PositiveSmallIntegerField(choices=State, default=State.OPEN)
    assessor = models.ForeignKey(Assessor, models.PROTECT, null=True, related_name="tasks", db_index=False)
    turn = models.BigIntegerField(default=0)  # Orders an assessor's leases.
    purpose = models.CharField(max_length=8, choices=Purpose, blank=True)
    not_before = models.FloatField(default=0)  # Seconds since 1970.
    parked = models.BooleanField(default=False)  # A personal task whose assessor cannot do it now.
    judgment = models.ForeignKey("Judgment", models.PROTECT, null=True, related_name="+", db_index=False)

    objects = TaskQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pair", "slot", "round", "rendition"], name="slot_once"),
            models.UniqueConstraint(fields=["pair", "assessor", "round", "rendition"], name="one_task_per_assessor"),
            models.CheckConstraint(
                condition=Q(state__in=[0, 4], assessor=None) | Q(state__in=[1, 2, 3, 5, 6], assessor__isnull=False),
                name="held_by_someone",
            ),
        ]
        indexes = [
            models.Index(fields=["batch", "state", "shuffle"], name="next_in_batch"),
            models.Index(fields=["assessor", "state", "turn"], name="held_by_assessor"),
        ]

    def __str__(self) -> str:
        return f"{self.pair}, slot {self.slot}"
