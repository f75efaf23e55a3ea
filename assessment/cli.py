"""The `quadrel` command."""

import atexit
import gc
import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured

from assessment import home

# In the order of a campaign.
COMMANDS = [
    "demo", "serve", "create_campaign", "configure_campaign", "import_topics", "import_records", "import_runs",
    "import_pool", "import_judgments", "import_compa", "import_queries", "import_lexicon", "translate", "map_keywords",
    "harvest", "build_pool", "budget", "add_lead", "add_assessor", "progress", "agreement", "evaluate", "significance",
    "robustness", "compare", "translations", "report", "export", "close_campaign", "replay", "backup", "restore",
]  # fmt: skip


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in (["--version"], ["version"]):
        from importlib.metadata import version

        print(version("quadrel"))
        return
    # Looking for cycles, among the modules and again on the way out, is up to a third of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # Exports are the same bytes everywhere.
    os.environ["DJANGO_SETTINGS_MODULE"] = "assessment.settings"
    if arguments[:1] == ["demo"]:
        # Before the settings load, so that the demo cannot touch a real campaign.
        os.environ["QUADREL_HOME"] = str(home.location() / "demo")
        os.environ.pop("DATABASE_URL", None)

    import django
    from django.core.management import execute_from_command_line

    try:
        django.setup()
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Quadrel cannot start: {error}")
    try:
        if arguments in ([], ["help"], ["--help"], ["-h"]):
            print(_overview())
        else:
            execute_from_command_line(["quadrel", *arguments])
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os._exit(141)


def _overview() -> str:
    from django.core.management import load_command_class

    lines = [f"  {name:20}{load_command_class('assessment', name).help}" for name in COMMANDS]
    return "\n".join(["usage: quadrel COMMAND [--help]", "", *lines, "", f"State lives in {home.location()}."])
