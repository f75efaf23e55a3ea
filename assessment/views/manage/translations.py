"""Lexicons, query sets and mapped keywords."""

from django.contrib.auth.decorators import login_required
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessment.forms.translations import MapForm, TranslateForm
from assessment.models import Query
from assessment.views.access import campaign_led
from assessment.workflows.jobs import enqueue


@login_required
def translations(request: HttpRequest, slug: str) -> HttpResponse:
    from assessment.workflows.lexicons import in_words, whole

    campaign, action = campaign_led(request, slug), request.POST.get("action")
    lexicons = list(whole(campaign))
    translate = TranslateForm(request.POST if action == "translate" else None, lexicons, campaign)
    mapping = MapForm(request.POST if action == "map" else None, lexicons, "map")
    for kind, form, title in [
        ("translate", translate, "Translation of the queries"),
        ("map", mapping, "Mapping of the keywords"),
    ]:
        if lexicons and form.is_valid():
            return redirect("job", slug, enqueue(campaign, kind, title, **form.options()).id)
    context = {
        "campaign": campaign,
        "lexicons": [(own, in_words(own.directions)) for own in lexicons],
        "sets": Query.of(campaign)
        .order_by("query_set")
        .values("query_set")
        .annotate(size=Count("id"), way=Max("method")),
        "translate": translate,
        "mapping": mapping,
        "mapped": campaign.records.exclude(mapped="").count(),
    }
    return render(request, "manage/translations.html", context)
