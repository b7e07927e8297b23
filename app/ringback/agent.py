"""An agent: who answers, what it knows, how it sounds and what it can do."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ringback.errors import RingbackError, explain
from ringback.events import Cue
from ringback.settings import Verbosity
from ringback.textfiles import read_yaml


class Agent(BaseModel):
    model_config = ConfigDict(extra="forbid")

    slug: str = Field("agent", pattern=r"^[\w-]{1,64}$")
    name: str = "Sam"
    greeting: str = "Hello, how can I help?"
    notice: str = ""
    prompt: str = "You answer the phone."
    knowledge: Path | None = None
    numbers: list[str] = []

    language: str = "en"
    hotwords: list[str] = []
    barge_in_threshold_multiplier: float = Field(3.0, ge=1)
    barge_in_grace_seconds: float = Field(0.5, ge=0)
    end_of_turn_secs: float = Field(0.7, gt=0, le=2)
    stop_phrases: list[str] = ["stop", "stop talking", "be quiet", "quiet", "shut up", "enough", "that's enough"]
    stop_ends_call: bool = False
    acknowledgement_text: str = "Okay, I've stopped."
    idle_secs: float = Field(10.0, ge=0)

    tts_backend: Literal["auto", "piper", "chatterbox", "chatterbox-original"] = "auto"
    voice: str = "en_US-ljspeech-medium"
    reference_voice: Path | None = None
    pronunciations: dict[str, str] = {}
    cues: dict[Cue, Path] = {}

    filler_verbosity: Verbosity | None = None
    completion_cue: bool = True
    wait_style: Literal["earcons", "spoken"] = "earcons"
    wait_tracks: Path | None = None
    progress_first_secs: float = Field(2.0, gt=0)
    progress_second_secs: float = Field(6.0, gt=0)

    @classmethod
    def from_file(cls, path: str | Path) -> Self:
        """Read an agent's YAML. Files that it names are found beside it."""
        path = Path(path)
        fields = read_yaml(path)
        if not isinstance(fields, dict):
            raise RingbackError(f"{path} should hold keys such as 'greeting: Hello.' `ringback init` writes an example")
        try:
            agent = cls.model_validate(fields)
        except ValidationError as error:
            raise RingbackError(f"{path}: {explain(error)}") from error
        folder = path.resolve().parent
        for name in ("knowledge", "reference_voice", "wait_tracks"):
            if relative := getattr(agent, name):
                setattr(agent, name, folder / relative.expanduser())
        agent.cues = {cue: folder / file.expanduser() for cue, file in agent.cues.items()}
        if agent.voice.endswith(".onnx"):
            agent.voice = str(folder / Path(agent.voice).expanduser())
        return agent
