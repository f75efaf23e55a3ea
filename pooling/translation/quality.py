"""How near translated queries come to the ones that people wrote. Case does not count, as in a search."""

from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

_UNSPACED = ("zh", "ja", "th")
_CHRF = CHRF(lowercase=True)


def corpus_scores(translated: Sequence[str], human: Sequence[str], language: str) -> dict[str, float]:
    """From 0 to 100. BLEU-n is 0 where no translation has n words."""
    tokenize = "char" if language in _UNSPACED else "13a"
    metrics = {f"BLEU-{n}": BLEU(lowercase=True, tokenize=tokenize, max_ngram_order=n, force=True) for n in range(1, 5)}
    return {name: metric.corpus_score(translated, [human]).score for name, metric in {**metrics, "chrF": _CHRF}.items()}


def chrf(translated: str, human: str) -> float:
    return float(_CHRF.sentence_score(translated, [human]).score)
