"""Coming in: the front page, signing in, and invitations."""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from assessment.forms.accounts import PasswordForm, SignInForm
from assessment.models import Assessor, Campaign
from assessment.views.access import speak
from assessment.workflows import people, throttling
from assessment.workflows.transactions import writing


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    authentication_form = SignInForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        name = form.get_user().get_username()
        with writing():  # So that it gets its turn during a long import.
            throttling.forget_attempts(name, self.request.COOKIES.get(throttling.cookie_for(name), ""))
            return _marked(super().form_valid(form), name)


def _marked(response: HttpResponse, name: str) -> HttpResponse:
    """Lets this browser sign in while someone else is guessing at the name."""
    logging.getLogger(__name__).info("Signed in: %s", name)
    options: dict[str, Any] = {"secure": settings.SESSION_COOKIE_SECURE, "httponly": True, "samesite": "Strict"}
    response.set_cookie(
        throttling.cookie_for(name),
        throttling.device_mark(name),
        timedelta(days=365),
        path=reverse("sign-in"),
        **options,
    )
    return response


def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not user.is_authenticated:
        return render(request, "accounts/sign_in.html", {"form": SignInForm()})
    roles = list(user.assessors.exclude(status=Assessor.Status.REMOVED).select_related("campaign"))
    led = list(Campaign.objects.led_by(user).order_by("name"))
    speak(request, roles[0].languages if roles else [])
    return render(request, "accounts/home.html", {"roles": roles, "led": led})


def join(request: HttpRequest, token: str) -> HttpResponse:
    if invitation := people.find_invitation(token):
        speak(request, invitation.assessor.languages if invitation.assessor else [])
        current = request.user if request.user.is_authenticated else None
        if current and not people.may_join_as(invitation, current):
            current = None
        form = PasswordForm(request.POST if "password" in request.POST else None)
        if current and "as_current" in request.POST:
            user = people.accept(invitation, user=current)
        elif form.is_valid():
            user = people.accept(invitation, form.cleaned_data["password"])
        else:
            context = {"invitation": invitation, "form": form, "name": people.sign_in_name(invitation)}
            return render(request, "accounts/join.html", context | {"current": current})
        if user:
            with writing():
                login(request, user)
            if invitation.campaign is None:
                return _marked(redirect("home"), user.username)
            page = "judge" if invitation.assessor else "overview"
            return _marked(redirect(page, invitation.campaign.slug), user.username)
    return render(request, "accounts/link_used.html", status=404)
