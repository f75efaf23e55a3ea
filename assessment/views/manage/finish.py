"""Opening and closing, releases, and tokens for scripts."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessment import links
from assessment.reports import disputes
from assessment.views.access import campaign_led, one_of, signed_in
from assessment.workflows import releases
from pooling.errors import InputError
from pooling.formats.values import check_name
from pooling.scales import RULES


@login_required
def finish(request: HttpRequest, slug: str) -> HttpResponse:
    from assessment.reports.progress import provisional

    campaign = campaign_led(request, slug)
    action, secret = request.POST.get("action"), ""
    try:
        if action == "open":
            releases.open_campaign(campaign)
            messages.success(request, "The campaign is open. Assessors can judge.")
            return redirect("overview", slug)
        if action == "close":
            release = releases.close_campaign(campaign, request.POST.get("rule", ""))
            messages.success(request, f"The campaign is closed, and its qrels are frozen as release {release.number}.")
            return redirect("finish", slug)
        if action == "token":
            secret = releases.issue_token(
                campaign, signed_in(request), check_name(request.POST.get("name", ""), "token")
            )
        if action == "revoke":
            one_of(campaign.tokens.all(), request.POST.get("token")).delete()
            return redirect("finish", slug)
    except InputError as error:
        messages.error(request, str(error))
    context = {
        "campaign": campaign,
        "provisional": provisional(campaign),
        "disputed": len(disputes.unsettled(campaign)),
        "rules": RULES,
        "releases": campaign.releases.defer("qrels", "unjudged").order_by("-number"),
        "tokens": campaign.tokens.select_related("lead"),
        "secret": secret,
        "api": f"{links.site(request)}/api/{slug}",
    }
    return render(request, "manage/finish.html", context)
