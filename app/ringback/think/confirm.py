"""Reading a tool's arguments back, and telling a plain yes from anything else."""

import re
from typing import Any

from ringback.think.results import spoken_name, spoken_value
from ringback.think.tools.tool import Tool
from ringback.words import only, phrase_set

_YES = phrase_set(
    "yes, yeah, yep, yup, sure, correct, right, exactly, absolutely, definitely, confirm, confirmed, okay, ok,"
    "perfect, go ahead, do it, please do, that's right, that is right, that's correct, that is correct, that's it,"
    "that's fine, sounds good, it is, all right, alright"
)
_COURTESIES = phrase_set("please, thanks, thank you, great, oh, uh, um")


def is_plain_yes(text: str) -> bool:
    return only(text, _YES | _COURTESIES) and not only(text, _COURTESIES) and not text.rstrip().endswith("?")


def read_back(tool: Tool, arguments: dict[str, Any]) -> str:
    """Every argument is said, whether or not the tool's own wording has a place for it."""
    template = tool.confirm if isinstance(tool.confirm, str) else f"To confirm: {spoken_name(tool.name)}"
    known = {name: schema.get("default", "") for name, schema in tool.parameters.get("properties", {}).items()}
    values = known | arguments
    text = re.sub(r"\{(\w+)\}", lambda field: spoken_value(values.get(field[1], "")), template).rstrip(" .?")
    rest = [
        f"{spoken_name(name)}: {spoken_value(value)}"
        for name, value in arguments.items()
        if f"{{{name}}}" not in template
    ]
    return ", ".join([text, *rest]) + "."
