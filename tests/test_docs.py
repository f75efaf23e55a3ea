"""The manual's examples run."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_python_example_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    (code,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/statistics.md").read_text())
    names = {}
    exec(code, names)
    assert list(names["summary"](names["scores"])["condition"]) == ["translated-records.de", "baseline.de"]
