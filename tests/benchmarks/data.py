"""Generated campaigns: 50 topics in four languages, and records with abstracts of 1,200 characters."""

import csv
import json
import random
from itertools import accumulate

LANGUAGES = ["en", "de", "fr", "es"]
TOPICS = 50
_SYLLABLES = [a + b for a in [*"bdfgklmnprstv", "sch", "st", "pr"] for b in [*"aeiouéü", "en", "er", "al"]]


class Words:
    """30,000 made-up words, as unevenly used as real ones."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.words = ["".join(self.random.choices(_SYLLABLES, k=self.random.randint(1, 4))) for _ in range(30_000)]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def take(self, number):
        return self.random.choices(self.words, cum_weights=self.weights, k=number)


def write_campaign(folder, pairs, seed):
    """topics.csv, records.jsonl and pool.csv for Quadrel; the same pairs as potato.jsonl."""
    words = Words(seed)
    topics = [
        {
            "id": str(number),
            "description_en": f"Highly relevant are {' '.join(words.take(25))}. Partially relevant are {' '.join(words.take(20))}.",
        }
        | {f"query_{code}": " ".join(words.random.sample(words.words[20:400], 3)) for code in LANGUAGES}
        for number in range(1, TOPICS + 1)
    ]
    with (folder / "topics.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, topics[0])
        writer.writeheader()
        writer.writerows(topics)
    with (
        (folder / "records.jsonl").open("w") as records,
        (folder / "pool.csv").open("w") as pool,
        (folder / "potato.jsonl").open("w") as potato,
    ):
        pool.write("topic,record\n")
        for number in range(pairs):
            topic, code = topics[number * TOPICS // pairs], LANGUAGES[number % 4]
            record = {"id": f"R{number:07}", "language": code, "title": " ".join(words.take(10))}
            record |= {
                "abstract": " ".join(words.take(260))[:1200],
                "keywords": words.take(6),
                "authors": words.take(3),
            }
            records.write(json.dumps(record, ensure_ascii=False) + "\n")
            pool.write(f"{topic['id']},{record['id']}\n")
            shown = [topic[f"query_{code}"], topic["description_en"], record["title"], "; ".join(record["keywords"])]
            item = {"id": f"{topic['id']}-{record['id']}", "text": "<br>".join([*shown, record["abstract"]])}
            potato.write(json.dumps(item, ensure_ascii=False) + "\n")
