import logging
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from assessment.workflows import throttling

log = logging.getLogger(__name__)


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": _(
            "This name and password do not match. If you lost the password, ask your lead for a new link."
        )
    }

    def clean_username(self) -> str:
        # People type their name as they write it, and phones add a capital.
        return "-".join(self.cleaned_data["username"].lower().split())

    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.get("username")
        if not name or self.errors:
            return self.cleaned_data
        mark = self.request.COOKIES.get(throttling.cookie_for(name), "") if self.request else ""
        allowed = throttling.may_try(name, mark)
        try:
            if not allowed:
                raise forms.ValidationError(
                    _("Too many attempts under this name. Wait 15 minutes, or ask your lead for a new link.")
                )
            return super().clean()
        except forms.ValidationError:
            # An unknown name may be a password in the wrong field.
            who = name if User.objects.filter(username=name).exists() else "an unknown name"
            log.warning("Sign-in %s for %s", "failed" if allowed else "throttled", who)
            raise


class PasswordForm(forms.Form):
    password = forms.CharField(
        strip=False,
        max_length=1000,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password", "autofocus": True, "minlength": 8}),
    )
