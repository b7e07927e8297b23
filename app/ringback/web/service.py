"""What the routes share: the runtime, the store, and whether they are ready."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ringback.events import Sink

if TYPE_CHECKING:
    from ringback.runtime import Runtime

log = logging.getLogger(__name__)


class Service:
    def __init__(self, runtime: "Runtime", sinks: Sequence[Sink] = ()) -> None:
        self.runtime, self.sinks, self.ready = runtime, [*sinks], True
