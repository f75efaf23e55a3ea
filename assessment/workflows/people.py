"""Assessors, leads and the administrator: all come in by a single-use link."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta
from itertools import count

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db.models import Q
from django.utils import timezone
from django.utils.text import slugify

from assessment.models import Assessor, Budget, Campaign, Invitation, Task
from assessment.workflows.claiming import give_up_work
from assessment.workflows.planning import plan
from assessment.workflows.tallies import count_tallies
from assessment.workflows.transactions import importing, writing
from pooling.errors import InputError, quote
from pooling.formats.values import check_name

VALID_FOR = timedelta(days=30)


def add_assessor(campaign: Campaign, name: str, languages: Sequence[str]) -> Assessor:
    """Add a person, or change the languages of the one with this name."""
    name = check_name(name, "assessor")
    with writing(campaign.id):
        before = campaign.readers()
        assessor, _ = campaign.assessors.get_or_create(name=name)
        if assessor.is_model:
            raise InputError(f"{quote(name)} is a model in this campaign. Choose another name.")
        if assessor.languages != list(languages) or assessor.status == Assessor.Status.REMOVED:
            assessor.languages, assessor.batch = list(languages), None
            assessor.status = Assessor.Status.ACTIVE if assessor.status == Assessor.Status.REMOVED else assessor.status
            assessor.save(update_fields=["languages", "batch", "status"])
            give_up_work(assessor)
        after = campaign.readers()
    # Pairs are judged twice only where two people read their language.
    what = f"add_assessor {name}"
    crossed = [code for code in before | after if (before[code] > 1) != (after[code] > 1)]
    has_rounds = campaign.practice_size or campaign.common_size or campaign.repeat_size or Budget.of(campaign)
    personal = assessor.tasks.filter(state__in=Task.PERSONAL)
    if has_rounds or personal.exists() or campaign.unfinished_imports.filter(what=what).exists():
        with importing(campaign, what):
            plan(campaign)
    elif crossed:
        with importing(campaign, what):
            plan(campaign, campaign.pairs.filter(language__in=crossed))
            count_tallies(campaign)
    return assessor


def invite_assessor(assessor: Assessor, issued_by: User | None = None) -> str:
    """A link's token. For someone who has joined, the link sets a new password."""
    return _invite(assessor.name, assessor.campaign, assessor, issued_by, assessor.user)


def invite_lead(campaign: Campaign, name: str, issued_by: User | None = None, account: User | None = None) -> str:
    """With an `account`, the link sets its password."""
    return _invite(check_name(name, "lead"), campaign, None, issued_by, account)


def remove_lead(campaign: Campaign, lead: User) -> None:
    """The links that they made, or that would let them back in, end with their role."""
    with writing(campaign.id):
        campaign.leads.remove(lead)
        campaign.invitations.filter(Q(issued_by=lead) | Q(account=lead, assessor=None)).delete()


def invite_administrator() -> str | None:
    """None once there is an administrator."""
    return None if User.objects.filter(is_superuser=True).exists() else _invite("admin", None, None, None)


def _invite(
    name: str, campaign: Campaign | None, assessor: Assessor | None, issued_by: User | None, account: User | None = None
) -> str:
    if not _may_reset(issued_by, account):
        raise InputError(f"{name} has roles beyond your campaigns. Ask the administrator for the link.")
    token = secrets.token_urlsafe(24)
    with writing():
        earlier = Invitation.objects.filter(name=name, campaign=campaign, assessor=assessor)
        earlier.delete()
        Invitation.objects.create(
            digest=digest_of(token),
            name=name,
            campaign=campaign,
            assessor=assessor,
            account=account,
            issued_by=issued_by,
            expires_at=timezone.now() + VALID_FOR,
        )
    return token


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _may_reset(issuer: User | None, account: User | None) -> bool:
    """Whoever holds the link holds the account, so a lead gets none that opens more than they have."""
    if issuer is None or account is None or issuer.is_superuser:
        return True
    theirs = Campaign.objects.filter(Q(leads=account) | Q(assessors__user=account))
    return not account.is_superuser and not theirs.exclude(leads=issuer).exists()


def find_invitation(token: str) -> Invitation | None:
    invitation = Invitation.objects.filter(digest=digest_of(token), expires_at__gt=timezone.now()).first()
    return invitation if invitation and _may_reset(invitation.issued_by, account_of(invitation)) else None


def account_of(invitation: Invitation) -> User | None:
    return invitation.assessor.user if invitation.assessor else invitation.account


def sign_in_name(invitation: Invitation) -> str:
    if account := account_of(invitation):
        return account.username
    stem = slugify(invitation.name, allow_unicode=True)[:40] or "user"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username=name).exists())


def may_join_as(invitation: Invitation, user: User) -> bool:
    """Whether the role can go to an account that exists, in place of a new one."""
    assessor = invitation.assessor
    if assessor is None:
        return invitation.campaign is not None and invitation.account is None
    return assessor.user is None and not assessor.campaign.assessors.filter(user=user).exists()


def accept(invitation: Invitation, password: str = "", user: User | None = None) -> User | None:
    """Give the role to `user`, or else to an account with `password`. None if the link was used meanwhile."""
    hashed = "" if user else make_password(password)  # Slow on purpose, so done before taking the lock.
    with writing():
        if not Invitation.objects.filter(id=invitation.id).delete()[0]:
            return None
        if user is None:
            user = account_of(invitation) or User(username=sign_in_name(invitation))
            user.password = hashed
            user.is_superuser = user.is_superuser or invitation.campaign is None
            user.save()
        if invitation.assessor:
            Assessor.objects.filter(id=invitation.assessor.id).update(user=user)
        elif invitation.campaign:
            invitation.campaign.leads.add(user)
    return user
