from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, include, path
from django.views.i18n import set_language

from assessment.views import accounts, history, judging, manage, people

manage_patterns = [
    path("", manage.overview, name="overview"),
    path("people/", people.people, name="people"),
    path("waiting/", manage.waiting, name="waiting"),
    path("export/<slug:name>/", manage.export, name="export"),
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
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("language/", set_language, name="set-language"),
]
