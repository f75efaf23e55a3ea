"""The checklist, and the steps that are plain forms."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.text import slugify

from assessment.forms.campaigns import CampaignForm, SettingsForm, TopicForm, as_form_error
from assessment.models import Campaign, Task
from assessment.reports.checklist import checklist
from assessment.views.access import campaign_led, one_of, signed_in
from assessment.workflows import campaigns, meanings
from pooling.errors import count


@login_required
def new_campaign(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not user.is_superuser and not user.led_campaigns.exists():
        raise Http404
    translation.activate("en")
    form = CampaignForm(request.POST or None)
    if form.is_valid():
        with as_form_error(form):
            name, codes, scale = (form.cleaned_data[field] for field in ("name", "languages", "grades"))
            slug = campaigns.free_slug(slugify(name).lstrip("_-")[:40] or "campaign")
            campaigns.create_campaign(slug, codes, scale, name=name, state=Campaign.State.SETUP).leads.add(user)
            return redirect("setup", slug)
    return render(request, "manage/new_campaign.html", {"form": form})


@login_required
def setup(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = campaign_led(request, slug)
    steps = checklist(campaign)
    context = {"campaign": campaign, "steps": steps, "next_step": next((step for step in steps if not step.done), None)}
    return render(request, "manage/setup.html", context | {"jobs": campaign.jobs.order_by("-id")[:8]})


@login_required
def settings(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = campaign_led(request, slug)
    form = SettingsForm(request.POST or None, campaign)
    if form.is_valid():
        with as_form_error(form):
            campaigns.configure(campaign, **form.settings())
            messages.success(request, "The campaign's settings are saved.")
            return redirect("setup", slug)
        campaign.refresh_from_db()
    return render(request, "manage/settings.html", {"campaign": campaign, "form": form})


@login_required
def topics(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = campaign_led(request, slug)
    stale = Task.objects.acceptable().filter(assessor__campaign=campaign)
    context = {"topics": campaign.topics.all(), "stale": set(stale.values_list("pair__topic", flat=True))}
    return render(request, "manage/topics.html", context | {"campaign": campaign})


@login_required
def topic(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    campaign = campaign_led(request, slug)
    topic = one_of(campaign.topics.all(), number)
    if "accept" in request.POST:
        messages.success(request, f"Accepted {count(meanings.accept_stale(topic, signed_in(request)), 'stale grade')}.")
        return redirect("topic", slug, number)
    form = TopicForm(request.POST or None, topic)
    if form.is_valid():
        with as_form_error(form):
            given = form.cleaned_data
            changed = meanings.edit_topic(topic, given["revision"], form.texts(), given["change"] == "meaning")
            messages.success(request, f"Saved as revision {topic.revision + 1}." if changed else "Nothing had changed.")
            return redirect("topic", slug, number)
    stale = Task.objects.acceptable().filter(pair__topic=topic).count()
    context = {"campaign": campaign, "topic": topic, "form": form, "stale": stale}
    return render(request, "manage/topic.html", context | {"revisions": topic.earlier.order_by("-revision")})


@login_required
def records(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = campaign_led(request, slug)
    languages = campaign.records.values_list("language").annotate(number=Count("id")).order_by("-number")
    missing = campaign.pairs.pooled().filter(language="").values_list("record", flat=True).distinct()
    context = {"campaign": campaign, "languages": languages, "missing": missing.count(), "examples": missing[:8]}
    return render(
        request, "manage/records.html", context | {"original": campaign.systems.filter(is_original=True).first()}
    )
