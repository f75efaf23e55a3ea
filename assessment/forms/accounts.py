from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": _(
            "This name and password do not match. If you lost the password, ask your lead for a new link."
        )
    }

    def clean_username(self) -> str:
        # People type their name as they write it, and phones add a capital.
        return "-".join(self.cleaned_data["username"].lower().split())


class PasswordForm(forms.Form):
    password = forms.CharField(
        strip=False,
        max_length=1000,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password", "autofocus": True, "minlength": 8}),
    )
