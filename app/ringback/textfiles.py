"""Reading the text files that users write."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from charset_normalizer import from_bytes

from ringback.errors import RingbackError

LARGEST_FILE = 20 * 2**20


def read_bytes(path: Path, largest: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise RingbackError(f"can't read {path}: {error.strerror}") from error
    if len(data) > largest:
        raise RingbackError(f"{path} is larger than the limit of {largest / 2**20:g} MB")
    return data


def read_text(path: Path, largest: int = LARGEST_FILE) -> str:
    """The file's text with plain spaces and newlines, in UTF-8, UTF-16 or Windows' Western encoding."""
    matches = from_bytes(read_bytes(path, largest), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # Other encodings all but never pass for UTF-8, however odd its text may look.
    match = next((match for match in matches if match.encoding == "utf_8"), None) or matches.best()
    if match is None or "\0" in str(match):
        raise RingbackError(f"{path} is not text: save it as UTF-8")
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ")


def read_yaml(path: Path, largest: int = 2**20) -> Any:
    """Every scalar stays a string, so `no` is a word and `10:30` a time; pydantic gives them their types."""
    with _yaml_errors(path):
        return yaml.load(read_text(path, largest), yaml.BaseLoader)


def read_yaml_nodes(path: Path, largest: int) -> list[yaml.Node]:
    """Each document as nodes, which keep their line numbers and any repeated keys."""
    with _yaml_errors(path):
        return list(yaml.compose_all(read_text(path, largest), yaml.BaseLoader))


@contextmanager
def _yaml_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = "Indent with spaces" if "\\t" in str(error.problem) else "Put quotes around text that has ': ' in it"
        raise RingbackError(f"{path}{line}: {error.problem}. {advice}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise RingbackError(f"{path} is not YAML: {error}") from error
