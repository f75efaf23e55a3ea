"""Whether the differences between conditions are real."""

import pandas as pd

from assessment.reports.results.exhibits import Exhibit, Part
from assessment.reports.results.study import Study
from pooling import figures
from pooling.errors import InputError, count
from pooling.statistics import significance
from pooling.statistics.effectiveness import summary
from pooling.statistics.measures import COVERAGE
from pooling.statistics.significance import LEVEL, TESTS

EVERY_PAIR_UP_TO = 25  # Conditions. Past that, the 300 rows are more than a page, and the correction drowns them.


def unit_of(study: Study) -> str:
    is_run = study.choices.baseline and study.choices.baseline not in set(study.labels["condition"])
    return "run" if is_run else study.choices.by or "condition"


def baseline_of(study: Study) -> str:
    names = study.scores[unit_of(study)].unique()
    if study.choices.baseline or len(names) <= EVERY_PAIR_UP_TO:
        return study.choices.baseline
    return study.baseline if study.baseline in names else str(names[0])


def _tests(study: Study) -> pd.DataFrame:
    return study.once("tests", lambda: significance.significance(study.scores, unit_of(study), baseline_of(study)))


def caveats(study: Study) -> list[str]:
    lines, unit = study.scoring_caveats(), unit_of(study)
    if study.scores.empty:
        return lines
    size, baseline, tests = study.scores[unit].nunique(), baseline_of(study), _tests(study)
    if size < 2:
        lines.append(f"There is only one {unit}, so there is nothing to compare it with.")
    if baseline and not study.choices.baseline:
        lines.append(f"With over {EVERY_PAIR_UP_TO} {unit}s, each is tested against a baseline only: here {baseline}.")
    wanted = size - 1 if baseline else size * (size - 1) // 2
    if apart := wanted - (tests["measure"] == next(iter(tests["measure"]), "")).sum():
        advice = " Compare by run to test across languages." if unit == "condition" else ""
        lines.append(f"Not tested, since they share no topic and query language: {count(apart, 'pair')}.{advice}")
    return lines


def tests(study: Study) -> Exhibit:
    table = _tests(study)
    if len(table):
        coverage = summary(study.scores, [unit_of(study)]).set_index(unit_of(study))[COVERAGE]
        table = table.assign(**{f"{COVERAGE} {side}": table[side].map(coverage) for side in "ab"})
    return Exhibit(table)


def verdicts(study: Study) -> Exhibit | None:
    full = tests(study).table
    if full.empty:
        return None
    measure = full["measure"].iloc[0]
    lead = full[full["measure"] == measure]
    real = lead[lead["verdict"].str.endswith("better")]
    reading = [
        f"On {measure}, all three tests find a real difference in {len(real):,} of {count(len(lead), 'comparison')}."
    ]
    for row in real[:1].to_dict("records"):
        reading[0] += (
            f" For example, {row['a']} is {'ahead of' if row['difference'] > 0 else 'behind'} {row['b']} by "
            f"{abs(row['difference']):.3f}, and wins on {row['wins']} of {row['topics']} topics."
        )
    reading.append(
        "The difference is a minus b, on the topics and query languages that both have; low and high are its 95% "
        "interval, uncorrected. Each p is the chance of so large a difference between equally good systems, with "
        "Holm's correction for the comparisons of that measure. A difference counts as real if all three are under "
        f"{LEVEL}. “Not shown” does not mean “equal”."
    )
    if lead["topics"].min() < 25:
        reading.append(f"With only {count(lead['topics'].min(), 'topic')}, even a large difference may not show.")
    if full["p_t"].isna().any():
        reading.append("A test is undefined on one topic, and the t test also where every topic differs by the same.")
    table = full[["measure", "a", "b", "verdict", "difference", "low", "high"]].assign(
        **{"won-tied-lost": [f"{a}-{b}-{c}" for a, b, c in full[["wins", "ties", "losses"]].to_numpy()]},
        **{f"p_{test}": full[f"p_{test}_holm"] for test in TESTS},
        **({"languages": full["languages"]} if full["languages"].nunique() > 1 else {}),
        **{COVERAGE: [f"{a:.2f} / {b:.2f}" for a, b in full[[f"{COVERAGE} a", f"{COVERAGE} b"]].to_numpy()]},
    )
    names = [own.name for own in study.measures]
    links = [
        study.link("significance", "differences", a=a, b=b, measures=" ".join(dict.fromkeys([measure, *names])))
        for measure, a, b in table[["measure", "a", "b"]].to_numpy()
    ]
    return Exhibit(table, reading, links={"verdict": links}, digits=3)


def differences(study: Study) -> Exhibit | None:
    a, b, measure = study.choices.a, study.choices.b, study.lead_measure
    if bool(a) != bool(b):
        raise InputError("Name both sides, a and b.")
    if not a:
        if _tests(study).empty:
            return None
        a, b = _tests(study).iloc[0][["a", "b"]]
    paired = significance.Paired(study.scores, measure, unit_of(study))
    shared = paired.shared(paired.number(a), paired.number(b))[2]
    table = significance.differences(study.scores, a, b, measure, unit_of(study))
    links = [study.link("lists", a=a, b=b, topic=key, by="run" * (unit_of(study) == "run")) for key in table["topic"]]
    reading = [
        f"{measure} of {a} (a) minus {b} (b), on {count(len(table), 'topic')}"
        + (f" and the query languages {', '.join(shared)}." if len(shared) > 1 else ".")
        + " A bar or a topic leads to the two lists, side by side." * any(links)
    ]
    figure = figures.differences(table.set_index("topic")["difference"], f"{measure}, a minus b", links)
    return Exhibit(table, reading, figure if len(table) else None, {"topic": links})


PARTS = [
    Part("tests", "", tests),
    Part("verdicts", "Paired tests", verdicts),
    Part("differences", "Topic by topic", differences),
]
