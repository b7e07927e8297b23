"""Reads a file of questions and answers."""

from collections.abc import Callable, Iterator
from pathlib import Path

from ringback.errors import RingbackError
from ringback.memory.knowledge.markdown import read_markdown
from ringback.memory.knowledge.tables import read_delimited
from ringback.memory.knowledge.workbook import read_workbook
from ringback.memory.knowledge.yaml_file import read_yaml_entries
from ringback.memory.protocol import Entry

MOST_ENTRIES = 20_000  # each is embedded at start-up, and searched on every turn

_READERS: dict[str, Callable[[Path], Iterator[Entry]]] = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), read_delimited),
    **dict.fromkeys((".xlsx", ".xlsm"), read_workbook),
    **dict.fromkeys((".yaml", ".yml"), read_yaml_entries),
    **dict.fromkeys((".md", ".markdown"), read_markdown),
}


def read_knowledge(path: str | Path) -> list[Entry]:
    path = Path(path)
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise RingbackError(f"{path}: save the knowledge as .csv, .tsv, .xlsx, .yaml or .md")
    entries: list[Entry] = []
    asked: dict[str, Entry] = {}
    for entry in reader(path):
        if len(entries) == MOST_ENTRIES:
            raise RingbackError(f"{path} has more than the limit of {MOST_ENTRIES:,} entries")
        for question in entry.questions:
            first = asked.setdefault(question.casefold().rstrip("?. "), entry)
            if (first.answer, first.tool) != (entry.answer, entry.tool):
                raise RingbackError(f"{entry.source}: {question!r} has another answer at {first.source}. Keep one")
        entries.append(entry)
    if not entries:
        raise RingbackError(f"{path} has no questions and answers. `ringback init` writes an example")
    return entries
