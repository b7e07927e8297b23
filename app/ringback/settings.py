"""What the environment (or a `.env` file) sets for the whole server."""

from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_cache_path
from pydantic import AliasChoices, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from ringback.errors import RingbackError

Verbosity = Literal["silent", "brief", "narrated", "chatty"]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="RINGBACK_", env_file=".env", env_ignore_empty=True, extra="ignore", populate_by_name=True
    )

    host: str = "0.0.0.0"
    port: int = Field(8000, ge=0, le=65535, validation_alias="PORT")
    twilio_auth_token: SecretStr | None = Field(None, validation_alias="TWILIO_AUTH_TOKEN")
    twilio_account_sid: str | None = Field(None, validation_alias="TWILIO_ACCOUNT_SID")
    twilio_api_url: str | None = None  # in place of https://api.twilio.com
    public_url: str | None = None
    operator_token: SecretStr | None = None
    agent: str | None = None  # YAML files or `module:attribute`, separated by commas
    data_dir: Path = Path("ringback-data")
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("ringback"))
    audio_cache_mb: int = Field(200, gt=0)
    verbosity: Verbosity = Field("brief", validation_alias="VERBOSITY")
    voice_debug: bool = False
    log_words: bool = False  # logs may hold what was said, and whole phone numbers

    database_url: SecretStr | None = Field(None, validation_alias=AliasChoices("RINGBACK_DATABASE_URL", "DATABASE_URL"))
    retention_days: float | None = Field(None, gt=0)
    webhook_url: SecretStr | None = None  # told of each call's end. Such addresses often have a key in them.
    webhook_secret: SecretStr | None = None

    max_calls: int = Field(20, ge=1)
    max_calls_per_number: int = Field(10, ge=1)
    max_backlog_secs: float = Field(1.5, gt=0)
    drain_secs: float = Field(20, ge=0)

    llm_url: str | None = None
    llm_model: str = "default"
    llm_key: SecretStr | None = None
    llm_params: dict[str, Any] = {}

    whisper: str = "openai/whisper-base"
    whisper_recheck: str = "openai/whisper-small"  # "off" for one pass only
    embedder: str = "Xenova/all-MiniLM-L6-v2"
    speaker_model: Path | None = None
    speaker_thresholds: tuple[float, float] | None = None  # to accept a voice, and to call it changed
    chatterbox_dir: Path | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"

    @field_validator("public_url", "llm_url", "twilio_api_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url.strip())
        if parts.scheme not in {"http", "https"} or not parts.hostname or parts.query or parts.fragment:
            raise ValueError(f"{url!r} should look like https://example.com, with no query")
        return url.strip().rstrip("/")

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        try:
            return cls(**overrides)
        except ValidationError as error:
            problems = [f"{_variable(str(p['loc'][0]))}: {p['msg']}" for p in error.errors()]
            raise RingbackError("; ".join(problems).replace("Value error, ", "")) from error
        except SettingsError as error:
            if "speaker_thresholds" in str(error):
                raise RingbackError("RINGBACK_SPEAKER_THRESHOLDS must be two numbers, such as [0.8, 0.6]") from error
            raise RingbackError('RINGBACK_LLM_PARAMS must be a JSON object, such as {"temperature": 0.3}') from error


def _variable(field: str) -> str:
    return field if field.isupper() else f"RINGBACK_{field.upper()}"
