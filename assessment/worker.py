"""Doing queued jobs, in a process that exists only while there are some."""

import contextlib
import logging
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.db import Error, InterfaceError, OperationalError, connection

from assessment import processes
from assessment.models import Campaign, Job
from assessment.workflows import budgets, jobs
from assessment.workflows.transactions import alone, writing
from pooling.errors import InputError

log = logging.getLogger(__name__)


def supervise() -> None:
    """Runs in a thread of the server."""
    while True:
        try:
            budgets.queue_due_rounds()
            if jobs.unfinished_jobs().exists():
                subprocess.run(
                    [*processes.calling("assessment.cli", "main"), "work"], stdin=subprocess.DEVNULL, check=False
                )
        except (Error, OSError) as error:
            log.warning("Background work has to wait: %s", " ".join(str(error).split()))
            connection.close()
        jobs.news.wait(5)
        jobs.news.clear()


def work() -> None:
    with alone("worker"):
        budgets.queue_due_rounds()
        while job := jobs.claim_job():
            started, result = time.monotonic(), _outcome(job)
            # As pairs, because PostgreSQL would reorder the keys of an object.
            result["sample"] = [list(row.items()) for row in result.get("sample", ())]
            state = Job.State.FAILED if "error" in result else Job.State.DONE
            with writing(job.campaign_id):
                Job.objects.filter(id=job.id).update(state=state, result=result)
                if state == Job.State.DONE and "files" in job.options and not job.is_preview:
                    job.parts.all().delete()
            log.info(
                "Job %s (%s, %s): %s after %.1f s",
                job.id,
                job.campaign.slug,
                job.kind,
                state,
                time.monotonic() - started,
            )


def _outcome(job: Job) -> dict[str, Any]:
    result: dict[str, Any] = {}
    with _showing_progress(job):
        try:
            if job.attempts > jobs.ATTEMPTS_LIMIT:
                raise InputError(
                    f"This was cut off {jobs.ATTEMPTS_LIMIT} times, perhaps for lack of memory or disk space."
                )
            result["report"] = _do(job, result)
        except InputError as error:
            result["error"] = str(error)
        except (OperationalError, InterfaceError):
            raise  # Not the job's fault. The next worker takes it up.
        except Exception:
            log.exception("Job %s failed", job.id)
            result["error"] = "Something went wrong on the server. Its log has the details."
    return result


@contextlib.contextmanager
def _showing_progress(job: Job) -> Iterator[None]:
    over = threading.Event()

    def report() -> None:
        shown = job.done
        while not over.wait(1):
            if shown != (shown := job.done):
                with contextlib.suppress(Error, OSError), writing():
                    Job.objects.filter(id=job.id).update(done=shown, total=job.total)
        connection.close()

    thread = threading.Thread(target=report, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def _do(job: Job, result: dict[str, Any]) -> list[str]:
    from assessment.reports.progress import Progress
    from assessment.workflows import duplicates, harvesting, pools, reuse, systems

    def watch(items: Iterable[Any], total: int | None) -> Iterator[Any]:
        job.done, job.total = 0, total
        for item in items:
            yield item
            job.done += 1

    campaign, options = job.campaign, dict(job.options)
    match job.kind:
        case "build_pool":
            report = pools.build_pool(campaign, options["depth"])
            return report + duplicates.propose_duplicates(campaign) + Progress(campaign).summary()
        case "duplicates":
            return duplicates.propose_duplicates(campaign)
        case "reuse":
            return reuse.reuse_judgments(campaign, Campaign.objects.get(id=options["campaign_id"]))
        case "harvest":
            return harvesting.harvest(campaign.systems.get(id=options.pop("system")), watch=watch, **options)
        case "round":
            from assessment.workflows.choosing import choose_round

            return choose_round(campaign, **options)
        case "translate" | "map":
            from assessment.workflows import lexicons, translating

            stored = lexicons.whole(campaign).in_bulk(ids := options.pop("lexicons"))
            if len(stored) < len(ids):
                raise InputError("A lexicon was replaced meanwhile. Choose it again.")
            step = translating.map_keywords if job.kind == "map" else translating.translate_queries
            return step(campaign, [stored[own] for own in ids], **options)
        case "report":
            return _report(job)
        case "try":
            return systems.try_query(
                campaign.systems.get(id=options.pop("system")), result.setdefault("sample", []), **options
            )
    return _import(job, result, watch)


def _report(job: Job) -> list[str]:
    from assessment.reports.results.bundle import bundle
    from assessment.reports.results.choices import Choices
    from assessment.reports.results.study import Study

    study = Study(job.campaign, Choices(**job.options["choices"]))
    jobs.keep_result(job, f"{job.campaign.slug}-report.zip", bundle(study))
    return study.provisional


def _import(job: Job, result: dict[str, Any], watch: Any) -> list[str]:
    from assessment.workflows.imports import FileImport
    from pooling.formats.outline import outline

    options = dict(job.options)
    paths = [Path(name) for name in options.pop("files")]
    # Inside the folder, messages name a file as the lead knows it.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for part in job.parts.order_by("id").iterator(1):
            Path(part.path).parent.mkdir(exist_ok=True)
            with Path(part.path).open("ab") as file:
                file.write(part.data)
        if not all(path.exists() for path in paths):
            raise InputError("The file is empty, or has waited for over a week. Send it again.")
        files = FileImport(job.campaign, paths, watch=watch, **options)
        if job.is_preview:
            result["columns"], result["sample"] = outline(paths[0], job.kind, files.options), files.sample
        return files.run(job.kind)
