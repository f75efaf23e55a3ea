"""A system's settings, and the engine that they describe."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from assessment.models import Campaign, System
from assessment.reports.cards import headline
from assessment.workflows.transactions import writing
from pooling import languages
from pooling.engines.interface import Engine, Search
from pooling.engines.solr import Solr
from pooling.engines.solr_http import Address, read_address
from pooling.errors import InputError, count, quote
from pooling.formats.values import check_name


def describe_system(campaign: Campaign, name: str, url: str = "", password: str = "", **settings: Any) -> System:
    """The system of this name with the given settings changed. It is not saved until its harvest stands."""
    name = check_name(name, "system")
    system = campaign.systems.filter(name=name).first() or System(campaign=campaign, name=name)
    address = read_address(url) if url else Address(system.url)
    if urlsplit(address.url)[:2] != urlsplit(system.url)[:2]:
        system.user = system.password = ""  # They were meant for the other server.
    # What the address itself holds comes last, and wins.
    for setting, value in (settings | {part: own for part, own in address._asdict().items() if own}).items():
        setattr(system, setting, value)
    system.parameters = [_parameter(*parameter) for parameter in system.parameters]
    if password and system.user:
        system.password = password
    if not system.url:
        if settings.keys() - {"parameters"}:
            raise InputError(f"Without --url, {quote(name)} is the embedded index, which takes only --param.")
    elif not 0 < system.timeout <= 3600:
        raise InputError("--timeout must be above 0 and at most 3600 seconds.")
    elif system.is_original and system.has_translations:
        raise InputError("The original system cannot also be the one that holds machine translations.")
    elif not system.has_translations and not campaign.systems.filter(is_original=True).exclude(name=name).exists():
        system.is_original = True
    return system


def _parameter(key: str, value: str) -> Sequence[str]:
    language, colon, name = key.rpartition(":")
    return [f"{languages.resolve(language)}:{name}" if colon else name, value]


def check_system(system: System) -> None:
    """Whatever can be checked without asking the engine."""
    from pooling.engines.embedded import EmbeddedIndex

    solr_of(system) if system.url else EmbeddedIndex([], system.parameters)


def save_system(system: System) -> None:
    others = system.campaign.systems.exclude(name=system.name)
    with writing(system.campaign_id):
        for role in ("is_original", "has_translations"):
            if getattr(system, role):
                others.update(**{role: False})
        system.save()


def solr_of(system: System) -> Solr:
    address = Address(system.url, system.handler, system.user, system.password)
    return Solr(address, system.parameters, system.mapping, system.raw, system.timeout)


@contextmanager
def engine_of(system: System) -> Iterator[Engine]:
    if system.url:
        yield solr_of(system)
        return
    from pooling.engines.embedded import EmbeddedIndex

    records = (record.content for record in system.campaign.records.order_by("id").iterator())
    with EmbeddedIndex(records, system.parameters) as index:
        yield index


def try_query(system: System, sample: list[dict[str, str]], query: str, language: str) -> list[str]:
    """Fills `sample` with the top hits. Nothing is stored."""
    campaign, search = system.campaign, Search("", language, query, rows=10)
    with engine_of(system) as engine:
        found, request = engine.search(search), engine.request(search)
    if system.url:
        records = {record.id: record for record in solr_of(system).records(found.records, campaign.languages)}
    else:
        records = {record.key: record.content for record in campaign.records.filter(key__in=found.records)}
    for rank, key in enumerate(found.records, 1):
        title, code = headline(records[key]) if key in records else ("", "")
        sample.append({"rank": str(rank), "record": key, "language": languages.name(code), "title": title})
    return [f"{count(found.hits or len(found.records), 'hit')}.", f"The request: {request}"]
