from django.db import models

from assessment.models.campaigns import Campaign


class Budget(models.Model):
    """With one, only the pairs that were chosen are judged. Without, the whole pool is."""

    class Outcome(models.TextChoices):
        SPENT = "spent", "the budget is handed out"
        SETTLED = "settled", "the comparison is settled"
        COMPLETE = "complete", "nothing is left that anyone could judge"

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    judgments = models.PositiveIntegerField(null=True)
    until_settled = models.BooleanField(default=False)
    measure = models.TextField(default="P@10")
    by = models.CharField(max_length=10, default="condition")  # Or "run": what is to be told apart.
    rounds = models.PositiveIntegerField(default=0)
    outcome = models.CharField(max_length=8, choices=Outcome, blank=True)  # Why no further round is chosen.
    # By language: its next round is due once no more than so many of its tasks are open.
    due_at = models.JSONField(default=dict)
    open_then = models.PositiveIntegerField(default=0)  # Tasks, at the last choice.

    def __str__(self) -> str:
        limits = [f"{self.judgments:,} judgments"] if self.judgments else []
        return " or ".join(limits + [f"until {self.measure} is settled"] * self.until_settled)

    @staticmethod
    def default_measure(campaign: Campaign) -> str:
        return f"P@{min(campaign.depth, 10)}"

    @staticmethod
    def of(campaign: Campaign) -> "Budget | None":
        return Budget.objects.filter(campaign=campaign).first()
