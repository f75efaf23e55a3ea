"""How near translated queries come to the ones that people wrote. Case does not count, as in a search."""

from collections.abc import Sequence
from functools import lru_cache

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

_UNSPACED = ("zh", "ja", "th")
_CHRF = CHRF(lowercase=True)


def corpus_scores(translated: Sequence[str], human: Sequence[str], language: str) -> dict[str, float]:
    """From 0 to 100. BLEU-n is 0 where no translation has n words."""
    tokenize = "char" if language in _UNSPACED else "13a"
    bleu = BLEU(lowercase=True, tokenize=tokenize, force=True).corpus_score(translated, [human])
    # The lower orders need only the first of these counts.
    scores = {
        f"BLEU-{n}": BLEU.compute_bleu(
            bleu.counts[:n], bleu.totals[:n], bleu.sys_len, bleu.ref_len, "exp", max_ngram_order=n
        ).score
        for n in range(1, 5)
    }
    return scores | {"chrF": _CHRF.corpus_score(translated, [human]).score}


@lru_cache(maxsize=10_000)
def chrf(translated: str, human: str) -> float:
    return float(_CHRF.sentence_score(translated, [human]).score)
