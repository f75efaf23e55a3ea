"""Loading the sample campaign, through the same commands that a lead would type."""

import io
from pathlib import Path

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.management import call_command

from assessment import home
from assessment.models import Campaign
from assessment.workflows.campaigns import create_campaign
from assessment.workflows.people import add_assessor

FILES = Path(__file__).parent.parent / "demo"
SLUG = "demo"
VISITORS = {"english": "en", "german": "de", "french": "fr", "spanish": "es"}


def load_sample() -> str:
    """Returns the password of the sample's accounts. Every step can be repeated."""
    password = home.secret(settings.QUADREL_HOME / "demo-password", 9)
    if User.objects.filter(username="lead").exists():
        return password
    campaign = Campaign.objects.filter(slug=SLUG).first() or create_campaign(
        SLUG,
        list(VISITORS.values()),
        name="Demo: invented records, simulated grades",
        guidelines=(FILES / "guidelines.txt").read_text("utf-8").strip(),
    )

    def run(command: str, *arguments: object) -> None:
        call_command(command, SLUG, *map(str, arguments), stderr=io.StringIO())

    run("import_topics", FILES / "topics.csv")
    run("import_records", FILES / "records.jsonl")
    for path in sorted((FILES / "runs").iterdir()):
        system, language = path.stem.split(".")
        run("import_runs", path, "--system", system, "--language", language)
    run("translate", "--lexicon", FILES / "lexicon.csv", "--name", "lexicon", "--source", "de")
    for query_set in ("original", "lexicon"):
        run("harvest", "--system", "bm25", "--param", "languages={lang}", "--query-set", query_set, "--rows", 10)
    run("build_pool")
    run("import_judgments", FILES / "judgments.csv")

    account = {"password": make_password(password)}
    for name, language in VISITORS.items():
        assessor = add_assessor(campaign, f"{name.capitalize()} visitor", [language])
        assessor.user, _ = User.objects.get_or_create(username=name, defaults=account)
        assessor.save(update_fields=["user"])
    User.objects.create(username="lead", is_superuser=True, **account)
    return password
