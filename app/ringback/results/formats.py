"""The export formats' names. The command's help needs them, so this imports nothing slow."""

from enum import StrEnum


class Format(StrEnum):
    jsonl = "jsonl"
    json = "json"
    text = "text"
    markdown = "markdown"
    vtt = "vtt"
    result = "result"


MEDIA_TYPES = {
    Format.jsonl: "application/x-ndjson",
    Format.json: "application/json",
    Format.text: "text/plain",
    Format.markdown: "text/markdown",
    Format.vtt: "text/vtt",
    Format.result: "application/json",
}
