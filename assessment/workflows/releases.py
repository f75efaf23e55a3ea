"""Opening and closing a campaign, and the tokens of its scripts."""

import hashlib
import secrets

from django.contrib.auth.models import User

from assessment.models import Budget, Campaign, Release, Task, Token
from assessment.workflows.people import digest_of
from assessment.workflows.transactions import writing
from pooling.errors import InputError, count


def open_campaign(campaign: Campaign) -> None:
    with writing(campaign.id):
        campaign.state = Campaign.State.OPEN
        campaign.save(update_fields=["state"])


def close_campaign(campaign: Campaign, rule: str = "") -> Release:
    """No more work is handed out. A grade that still arrives is stored, but is not in this release."""
    from assessment.reports import grades, progress
    from assessment.reports.unjudged import unjudged
    from pooling.formats.judgments import qrels_text
    from pooling.formats.output import render

    with writing(campaign.id):
        campaign.refresh_from_db()
        if campaign.state == Campaign.State.CLOSED:
            raise InputError("The campaign is closed already. Open it again to make another release.")
        rule = rule or campaign.rule
        qrels = grades.final(campaign, rule)
        if qrels.empty:
            raise InputError("No pair has a grade yet, so there is nothing to release.")
        excluded = campaign.assessors.filter(excluded=True).count()
        stale = Task.objects.filter(assessor__campaign=campaign, state=Task.State.STALE).count()
        left = unjudged(campaign)
        rules = [
            f"{count(len(qrels), 'graded pair')} in {count(qrels['topic'].nunique(), 'topic')}.",
            "Grades: " + "; ".join(f"{level.grade} {level.label}" for level in campaign.scale) + ".",
            f"Pool: {count(campaign.runs.filter(pooled=True).count(), 'run')} to depth {campaign.depth}"
            + (", and a ready-made pool." if campaign.pairs.filter(listed=True).exists() else "."),
            f"Judgments per pair: {campaign.judgments_per_pair}; share judged twice: {campaign.double_share:.0%}.",
            f"Adjudicated: {count(int(qrels['settled'].sum()), 'pair')}. The rule '{rule}' decided "
            f"{count(int(qrels['disputed'].sum()), 'further disagreement')}, with ties to the earlier slot or by lot.",
            f"Left out: model labels, practice, machine translations, {count(excluded, 'excluded assessor')} "
            f"and {count(stale, 'stale grade')}.",
            f"Ids that share their publication's grade: {len(campaign.publications()):,}.",
            *progress.provisional(campaign),
            *(f"Unjudged, {reason}: {number:,}." for reason, number in left["reason"].value_counts().items()),
        ]
        if budget := Budget.of(campaign):
            rules.append(
                f"Judged on a budget ({budget}): pairs were chosen to tell the pooled {budget.by}s apart on "
                f"{budget.measure}. These qrels favour those systems, and scores that count unjudged pairs as 0 are "
                "too low and may misorder them."
            )
        text = qrels_text(qrels)
        campaign.state, campaign.rule = Campaign.State.CLOSED, rule
        campaign.save(update_fields=["state", "rule"])
        checksum = hashlib.sha256(text.encode()).hexdigest()
        return campaign.releases.create(
            number=campaign.releases.count() + 1,
            qrels=text,
            checksum=checksum,
            rules=rules,
            unjudged=render(left, "csv").decode(),
        )


def issue_token(campaign: Campaign, lead: User, name: str) -> str:
    secret = secrets.token_urlsafe(24)
    with writing(campaign.id):
        Token.objects.create(campaign=campaign, lead=lead, name=name, digest=digest_of(secret))
    return secret


def campaign_for_token(slug: str, secret: str) -> Campaign | None:
    token = Token.objects.filter(campaign__slug=slug, digest=digest_of(secret), lead__is_active=True).first()
    return Campaign.objects.led_by(token.lead).filter(slug=slug).first() if token else None
