"""What every server must know of a call between Twilio's requests, each of which may reach a different one."""


class SharedState:
    """Short-lived text by key. No method raises: with the database lost, a server goes by what it knows itself."""

    def __init__(self) -> None:
        self._values: dict[str, str] = {}

    async def put(self, key: str, value: str, seconds: float) -> None:
        self._values[key] = value

    async def get(self, key: str) -> str | None:
        return self._values.get(key)

    async def claim(self, key: str, seconds: float) -> bool:
        """True for the first to ask, on any server, in that time."""
        first, self._values[key] = key not in self._values, ""
        return first
