"""Django's sessions and accounts, but read with plain SQL, since every judgment starts with both."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from assessment.models import sql
from assessment.workflows.transactions import writing


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        key = self.session_key or ""
        session = sql.first(Session, "session_key = %s", key) if key.isascii() and key.isalnum() else None
        if session and session.expire_date > timezone.now():
            return self.decode(session.session_data)
        self._session_key = None
        return {}

    def save(self, must_create: bool = False) -> None:
        with writing():
            super().save(must_create)


class Accounts(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        user = sql.first(User, "id = %s", user_id)
        return user if user and self.user_can_authenticate(user) else None
