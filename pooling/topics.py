"""An information need."""

from dataclasses import dataclass, field

# A topic's texts: the name of one, as in a column header, and the attribute that holds it by language.
PARTS = {"query": "queries", "description": "descriptions", "narrative": "narratives"}


@dataclass
class Topic:
    id: str
    queries: dict[str, str] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    narratives: dict[str, str] = field(default_factory=dict)
    source: str = ""  # In a file of translations: the language that these queries came from.
