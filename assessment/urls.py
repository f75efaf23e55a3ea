from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, include, path
from django.views.i18n import set_language

from assessment.reports.results.choices import REPORTS
from assessment.views import accounts, api, history, judging
from assessment.views.manage import (
    budget,
    disputes,
    finish,
    jobs,
    overview,
    people,
    pool,
    results,
    runs,
    setup,
    translations,
    waiting,
)

# They read a whole campaign, so `quadrel serve` has another process make them.
HEAVY_PAGES = {"overview", "export", "pool", "finish", "lists", "report", "api", *REPORTS}

manage_patterns = [
    path("", overview.overview, name="overview"),
    path("export/<slug:name>/", overview.export, name="export"),
    path("setup/", setup.setup, name="setup"),
    path("settings/", setup.settings, name="settings"),
    path("topics/", setup.topics, name="topics"),
    path("topics/<int:number>/", setup.topic, name="topic"),
    path("records/", setup.records, name="records"),
    path("runs/", runs.runs, name="runs"),
    path("translations/", translations.translations, name="translations"),
    path("systems/embedded/", runs.system, name="new-embedded"),
    path("systems/solr/", runs.system, {"solr": True}, name="new-solr"),
    path("systems/<int:number>/", runs.system, name="system"),
    path("upload/<slug:kind>/", jobs.upload, name="upload"),
    path("jobs/<int:number>/", jobs.job, name="job"),
    path("pool/", pool.pool, name="pool"),
    path("budget/", budget.budget, name="budget"),
    path("duplicates/", pool.duplicates, name="duplicates"),
    path("people/", people.people, name="people"),
    path("waiting/", waiting.waiting, name="waiting"),
    path("disagreements/", disputes.disputes, name="disputes"),
    *(path(f"results/{name}/", results.results, {"report": name}, name=name) for name in REPORTS),
    path("results/lists/", results.lists, name="lists"),
    path("results/report/", results.download, name="report"),
    path("finish/", finish.finish, name="finish"),
]
campaign_patterns: list[URLPattern | URLResolver] = [
    path("judge/", judging.judge, name="judge"),
    path("judge/history/", history.history, name="history"),
    path("judge/hand-back/", history.hand_back, name="hand-back"),
    path("manage/", include(manage_patterns)),
]
urlpatterns = [
    path("campaigns/<slug:slug>/", include(campaign_patterns)),
    path("", accounts.home, name="home"),
    path("new-campaign/", setup.new_campaign, name="new-campaign"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("language/", set_language, name="set-language"),
    path("api/<slug:slug>/<slug:name>", api.api, name="api"),
    path("api/<slug:slug>/jobs/<int:number>", api.api, name="api-job"),
]
