"""Storing lexicons, so that a large one is read once."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db.models import QuerySet

from assessment.models import Campaign, Lexicon, Stem, Term
from assessment.models.bulk import CHUNK, chunks, insert
from assessment.workflows.transactions import alone, importing, writing
from pooling import languages
from pooling.errors import InputError, count, quote, some
from pooling.formats.files import Source, open_input
from pooling.formats.options import Options
from pooling.formats.values import check_name
from pooling.translation.lexicons import Entry, MemoryLexicon
from pooling.translation.lexicons import Lexicon as Searchable


class Loading:
    """A file that is read and checked, unless the campaign holds it already."""

    def __init__(self, campaign: Campaign, path: Path, options: Options) -> None:
        self.campaign, self.name = campaign, check_name(Source(path).stem, "lexicon")
        with open_input(path) as file:
            self.digest = hashlib.file_digest(file.stream, lambda: hashlib.sha256(repr(options).encode())).hexdigest()
        self.stored = campaign.lexicons.filter(digest=self.digest).first()
        self.content = None
        if not self.stored:
            from pooling.formats.lexicons import read_lexicon

            self.content = MemoryLexicon(read_lexicon(path, options), self.name)

    def describe(self) -> str:
        if self.content is None:
            return f"{self.stored}: known already."
        known = "It replaces the stored one of that name. " * whole(self.campaign).filter(name=self.name).exists()
        return (
            f"{self.name}: {count(self.content.size, 'entry', 'entries')}. {known}{in_words(self.content.directions)}."
        )

    def store(self) -> None:
        """It counts only once it is whole. Until then an earlier one of its name stays in use."""
        campaign, content = self.campaign, self.content
        if content is None:
            return
        with alone(f"lexicons-{campaign.id}"), importing(campaign, f"loading the lexicon {self.name}"):
            lexicon = campaign.lexicons.create(name=self.name, size=content.size, directions=content.directions)
            terms = (
                (number, key, *own) for number, (key, own) in enumerate(zip(content.keys, content.entries, strict=True))
            )
            stems = ((stem, own.tobytes()) for stem, own in content.all_postings())
            for model, names, rows in [
                (Term, ["number", "key", *Entry._fields], terms),
                (Stem, ["stem", "postings"], stems),
            ]:
                for chunk in chunks(rows, 2 * CHUNK):
                    with writing(campaign.id):
                        insert(model, names, chunk, lexicon=lexicon.id)
            with writing(campaign.id):
                campaign.lexicons.filter(name=self.name).update(digest="")
                campaign.lexicons.filter(id=lexicon.id).update(digest=self.digest)
            for remnant in campaign.lexicons.filter(digest=""):
                _remove(remnant)


def _remove(lexicon: Lexicon) -> None:
    for rows in (Term.objects.filter(lexicon=lexicon), Stem.objects.filter(lexicon=lexicon)):
        while ids := list(rows.values_list("id", flat=True)[:CHUNK]):
            with writing(lexicon.campaign_id):
                rows.model.objects.filter(id__in=ids).delete()
    with writing(lexicon.campaign_id):
        lexicon.delete()


def whole(campaign: Campaign) -> QuerySet[Lexicon]:
    return campaign.lexicons.exclude(digest="")


def in_words(directions: Sequence[Sequence[str]]) -> str:
    targets: dict[str, list[str]] = {}
    for source, target in directions:
        targets.setdefault(source, []).append(target)
    if len(directions) == len(targets) * (len(targets) - 1):
        return f"Between {', '.join(map(languages.name, targets))}"
    return "; ".join(
        f"{languages.name(code)} into {', '.join(map(languages.name, own))}" for code, own in targets.items()
    )


def load_files(campaign: Campaign, paths: Sequence[Path], options: Options) -> list[Loading]:
    loadings = [Loading(campaign, path, options) for path in paths]
    names = [own.name for own in {own.digest: own for own in loadings}.values()]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two of these files would both be the lexicon {quote(twice[0])}. Rename one.")
    return loadings


@contextmanager
def stack(campaign: Campaign, given: Sequence[str]) -> Iterator[tuple[list[Searchable], list[str]]]:
    """The lexicons in the order `given`, as files or stored names, and what to tell the lead.

    New files are stored only once the work inside has succeeded, so that a refusal replaces no lexicon.
    """
    stored: dict[str, Any] = {own.name: own for own in whole(campaign)}
    if unknown := [own for own in given if own not in stored and not Path(own).is_file()]:
        raise InputError(f"{quote(unknown[0])} is no file, and no stored lexicon. Stored: {some(stored) or 'none'}.")
    files = list(dict.fromkeys(own for own in given if Path(own).is_file()))
    loadings = load_files(campaign, [Path(own) for own in files], Options(languages=tuple(campaign.languages)))
    stored |= {name: own.stored or own.content for name, own in zip(files, loadings, strict=True)}
    yield [stored[own] for own in dict.fromkeys(given)], [own.describe() for own in loadings]
    for own in loadings:
        own.store()
