"""What a call asks of memory. The voice engine owns no facts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

IntentId = Literal["public_question", "personal", "small_talk", "stop", "distress", "anger", "high_stakes", "off_topic"]


@dataclass(frozen=True)
class Entry:
    questions: tuple[str, ...]  # one or more ways of asking
    answer: str
    source: str  # file and line or row
    tool: str = ""  # a tool with no arguments whose result is the answer


@dataclass(frozen=True)
class Match:
    entry: Entry
    score: float


@dataclass(frozen=True)
class Reply:
    """What to say with no chat model. A tool runs first, if one is named, and with no `text` its result is said."""

    kind: Literal["answer", "small_talk", "clarify", "deflect", "farewell"]
    text: str
    tool: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)
    state: object = None  # memory's own note of what it asked, handed back as `previous.state`
    unsent: dict[str, str] = field(default_factory=dict)  # `take_message` arguments so far, to save at a hang-up


class Memory(Protocol):
    """These run on speculation too, so they change nothing."""

    async def intent(self, text: str) -> IntentId | None: ...

    async def recall(self, text: str) -> Sequence[Match]:
        """The few entries that might bear on `text`, best first."""

    async def reply(self, text: str, matches: Sequence[Match], previous: Reply | None, last_said: str) -> Reply:
        """Answer, clarify or deflect. `last_said` is the whole of the agent's last reply."""
