"""Finding a query's words in a record: by stem, blind to accents, and inside compounds."""

from functools import lru_cache
from html import escape

from pooling.stop_words import stop_words
from pooling.words import WORD, fold, is_unspaced, stem, twos

_OPERATORS = {"AND", "OR", "NOT", "and", "or", "not"}
_COMPOUNDING = {"de", "nl", "sv", "da", "no", "nb", "fi"}
_REMEMBERED_WORDS = 3000


@lru_cache(maxsize=30_000)  # The common words of a language come up under every query.
def _forms_of(word: str, language: str) -> tuple[str, ...]:
    """The word without accents, and then its stems."""
    lower, folded = word.lower(), fold(word)
    forms = (folded, stem(folded, language))
    # Stemmers rely on accents, which people leave off; so fold both before and after.
    return forms if folded == lower else (*forms, fold(stem(lower, language)))


class QueryWords:
    def __init__(self, query: str, language: str) -> None:
        self._language = language
        self._stop = stop_words(language)
        self._marked: dict[str, str] = {}

        words = [word for word in WORD.findall(query) if word not in _OPERATORS]
        # US, IT and WHO are not the stop words that they spell.
        self._acronyms = {word for word in words if len(word) > 1 and word.isupper() and not query.isupper()}
        self._unspaced = {two for word in words if is_unspaced(word) for two in twos(word)} - self._stop
        content = [word for word in words if word.lower() not in self._stop and not is_unspaced(word)]
        self._forms = {form for word in content for form in _forms_of(word, language)}
        self._whole = [fold(word) for word in content]

    def matches(self, word: str) -> bool:
        if word in self._acronyms:
            return True
        if word.lower() in self._stop or len(word) > 100:
            return False
        forms = _forms_of(word, self._language)
        if not self._forms.isdisjoint(forms):
            return True
        return self._language in _COMPOUNDING and self._in_compound(word, forms)

    def _in_compound(self, word: str, forms: tuple[str, ...]) -> bool:
        folded = forms[0]
        # German nouns are capitalised: "Sucht" is in "Spielsucht", but not in "untersucht".
        noun = word[0].isupper() or self._language != "de"
        if any(len(form) >= 4 and (form in folded if noun else folded.startswith(form)) for form in self._forms):
            return True
        # Two compounds that start alike, such as "Gedächtnistherapie" and "Gedächtnisstörung".
        if noun and len(folded) > 11 and any(whole[:9] == folded[:9] for whole in self._whole):
            return True
        # The other way round: the query says "Gedächtnistherapie", the record "Therapie".
        return noun and any(
            len(form) >= 5 and len(whole) - len(form) >= 4 and (whole.startswith(form) or whole.endswith(form))
            for form in forms
            for whole in self._whole
        )

    def html(self, text: str) -> str:
        """The text, escaped, with the query's words in <mark>."""
        parts = WORD.split(text)
        parts[::2] = [gap if gap == " " else escape(gap) for gap in parts[::2]]
        parts[1::2] = [self._marked.get(word) or self._mark(word) for word in parts[1::2]]
        return "".join(parts)

    def _mark(self, word: str) -> str:
        if is_unspaced(word):
            hit = {
                j
                for i in range(len(word))
                for n in (1, 2)
                if word[i : i + n] in self._unspaced
                for j in range(i, i + n)
            }
            return "".join(f"<mark>{c}</mark>" if i in hit else c for i, c in enumerate(word)).replace(
                "</mark><mark>", ""
            )
        if len(self._marked) >= _REMEMBERED_WORDS:
            self._marked.clear()
        marked = self._marked[word] = f"<mark>{word}</mark>" if self.matches(word) else word
        return marked


query_words = lru_cache(maxsize=64)(QueryWords)
