"""One response of a chat model, spoken as it is written."""

from ringback.speak import delivery
from ringback.speak.chunks import Chunk
from ringback.speak.coordinator import Coordinator
from ringback.speak.item import SpeechItem
from ringback.turn import Turn


class StreamedAnswer:
    def __init__(self, coordinator: Coordinator, turn: Turn) -> None:
        self.items: list[SpeechItem] = []
        self._coordinator, self._turn = coordinator, turn
        self._chunker = coordinator.script.chunker()

    def write(self, text: str) -> None:
        self._add(self._chunker.feed(text), ended=False)

    def end(self) -> None:
        self._add(self._chunker.finish(), ended=True)

    def end_as_preamble(self) -> None:
        """Only the tool call that follows shows that the words were a preamble, and some are under way by then."""
        stage = delivery.for_role(self._turn.policy, "preamble").stage
        for item in self.items:
            changes = {"delivery_role": "preamble", "delivery_stage": stage, "arc_position": None}
            item.envelope = item.envelope.model_copy(update=changes)
        rest = self._coordinator.script.items(self._chunker.finish(), "preamble", self._turn.policy)
        self.items += rest
        self._coordinator.add(self._turn, rest)

    def _add(self, chunks: list[Chunk], *, ended: bool) -> None:
        if chunks:
            self._turn.reached("model")
            script, position = self._coordinator.script, len(self.items)
            items = script.items(chunks, "answer", self._turn.policy, position=position, ended=ended)
            self.items += items
            self._coordinator.add(self._turn, items)
