"""Coming in: the front page, signing in, and invitations."""

from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessment.forms.accounts import PasswordForm, SignInForm
from assessment.models import Assessor, Campaign
from assessment.views.access import speak
from assessment.workflows import people
from assessment.workflows.transactions import writing


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    authentication_form = SignInForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        with writing():  # So that it gets its turn during a long import.
            return super().form_valid(form)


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
                return redirect("home")
            return redirect("judge" if invitation.assessor else "overview", invitation.campaign.slug)
    return render(request, "accounts/link_used.html", status=404)
