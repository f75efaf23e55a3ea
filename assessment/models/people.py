import secrets

from django.conf import settings
from django.db import models

from assessment.models.campaigns import Campaign


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class AssessorQuerySet(models.QuerySet["Assessor"]):
    def working(self) -> "AssessorQuerySet":
        return self.filter(status=Assessor.Status.ACTIVE, excluded=False).exclude(languages=[])


class Assessor(models.Model):
    """A source of grades in one campaign: a person, with or without an account, or a model."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"
        REMOVED = "removed"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="assessors", db_index=False)
    name = models.TextField()
    is_model = models.BooleanField(default=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="assessors")
    languages = models.JSONField(default=list)  # The native one first. Empty for those known only from a file.
    status = models.CharField(max_length=8, choices=Status, default=Status.ACTIVE)
    excluded = models.BooleanField(default=False)  # From the qrels.
    handed_back = models.JSONField(default=list)  # Primary keys of topics.
    # Signs this assessor's tickets. It lives here so that unsent grades outlast a change of the site's key.
    secret = models.CharField(max_length=32, default=new_secret)

    batch = models.ForeignKey("Batch", models.SET_NULL, null=True, related_name="+", db_index=False)
    seen_at = models.FloatField(default=0)  # Seconds since 1970.
    # Running totals, so that progress costs the same in any pool. `workflows.tallies` can count them anew.
    tally = models.JSONField(default=dict)

    objects = AssessorQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "name"], name="assessor_once"),
            models.UniqueConstraint(fields=["campaign", "user"], name="account_once_per_campaign"),
        ]

    def __str__(self) -> str:
        return self.name


class Invitation(models.Model):
    """A single-use link: to be an assessor, else a campaign's lead, else the administrator."""

    digest = models.CharField(max_length=64, unique=True)  # Of the token, so that a backup opens no door.
    name = models.TextField()
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="invitations")
    assessor = models.ForeignKey(Assessor, models.CASCADE, null=True, related_name="invitations")
    # Whose password the link replaces.
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    issued_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class SignInAttempt(models.Model):
    """One that has not succeeded."""

    key = models.CharField(max_length=64, db_index=True)
    made_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.key
