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


def write_campaign(folder, pairs, seed, words=260):
    """topics.csv, records.jsonl and pool.csv for Quadrel; the same pairs as potato.jsonl."""
    length, words = words, Words(seed)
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
                "abstract": " ".join(words.take(length))[:1200],
                "keywords": words.take(6),
                "authors": words.take(3),
            }
            records.write(json.dumps(record, ensure_ascii=False) + "\n")
            pool.write(f"{topic['id']},{record['id']}\n")
            shown = [topic[f"query_{code}"], topic["description_en"], record["title"], "; ".join(record["keywords"])]
            item = {"id": f"{topic['id']}-{record['id']}", "text": "<br>".join([*shown, record["abstract"]])}
            potato.write(json.dumps(item, ensure_ascii=False) + "\n")


def write_study(folder, pairs, seed):
    """16 runs that pool to exactly `pairs`, and six assessors' grades for nine in ten of them, and a lexicon. Returns the depth.

    Past 100,000 pairs, topics share records.
    """
    records, per_topic, chance = min(pairs, 100_000), pairs // TOPICS, random.Random(seed)
    write_campaign(folder, records, seed)
    depth = round(per_topic / 6.6)  # As in the reference campaign, where 160 hits make 66 pairs.
    runs = {f"{system}.{code}": [] for system in ("baseline", "queries", "records", "pivot") for code in LANGUAGES}
    with (folder / "judgments.csv").open("w") as grades, (folder / "pool.csv").open("w") as listed:
        grades.write("topic,record,assessor,grade\n")
        listed.write("topic,record\n")
        for topic in range(1, TOPICS + 1):
            pool = [f"R{(topic * per_topic + i) % records:07}" for i in range(per_topic)]
            chance.shuffle(pool)
            listed.writelines(f"{topic},{record}\n" for record in pool)
            for number, lines in enumerate(runs.values()):
                top = list(dict.fromkeys(pool[number :: len(runs)] + chance.sample(pool, depth)))[:depth]
                lines += [f"{topic} Q0 {record} {rank} {depth - rank} x\n" for rank, record in enumerate(top)]
            for record in pool[: per_topic * 9 // 10]:
                for name in chance.sample("ABCDEF", 1 + (chance.random() < 0.1)):
                    grades.write(f"{topic},{record},{name},{chance.choice((0, 0, 1, 2))}\n")
    words = Words(seed)
    with (folder / "lexicon.txt").open("w") as lexicon:
        for _ in range(pairs // len(LANGUAGES)):
            terms = {code: " ".join(chance.choices(words.words, k=chance.randint(1, 3))) for code in LANGUAGES}
            lexicon.writelines(
                "|||".join([key, *(f"{code}:{term}" for code, term in terms.items() if code != own)]) + "\n"
                for own, key in terms.items()
            )
    (folder / "runs").mkdir()
    for name, lines in runs.items():
        (folder / "runs" / f"{name}.run").write_text("".join(lines))
    return depth
