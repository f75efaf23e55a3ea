"""Guessing is slowed down, and nobody else is locked out by it."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client

from assessment.models import SignInAttempt
from assessment.workflows.throttling import ATTEMPTS


def signs_in(name, password, client=None):
    return (client or Client()).post("/sign-in/", {"username": name, "password": password}).status_code == 302


@pytest.fixture(autouse=True)
def accounts(db):
    for name in ("anna", "ben"):
        User.objects.create_user(name, password=f"secret of {name}")


def test_guessing_stops_that_name_for_a_while_but_no_colleague_and_not_its_owners_browser():
    own, bens = Client(), Client()
    assert signs_in("anna", "secret of anna", own) and signs_in("ben", "secret of ben", bens)
    assert signs_in("ben", "secret of ben", own)  # They share her computer.
    for number in range(ATTEMPTS):
        assert not signs_in(["anna", " Anna"][number % 2], "guess")
    assert "Too many attempts" in Client().post("/sign-in/", {"username": "anna", "password": "secret of anna"}).text
    assert not signs_in("anna", "secret of anna", bens)  # His browser's mark is for his name only.
    assert signs_in("ben", "secret of ben") and signs_in("anna", "secret of anna", own)
    assert not signs_in("anna", "secret of anna")
    SignInAttempt.objects.update(made_at=F("made_at") - timedelta(minutes=15))
    assert signs_in("anna", "secret of anna")


def test_success_clears_the_count():
    for _ in range(2):
        assert not any(signs_in("anna", "slip") for _ in range(ATTEMPTS - 1))
        assert signs_in("anna", "secret of anna")


def test_the_log_names_the_account_but_nothing_that_could_be_a_password(caplog):
    signs_in("anna", "wrong-guess"), signs_in("secret of anna", "anna")
    assert caplog.messages == ["Sign-in failed for anna", "Sign-in failed for an unknown name"]
    assert "secret" not in str(list(SignInAttempt.objects.values()))
