import os

from ringback.settings import Settings

_PLAIN = ["PORT", "VERBOSITY", "DATABASE_URL"]

# Following the README leaves an agent, tokens and an address in the shell or in `.env`. Only the models' place is kept.
Settings.model_config["env_file"] = None
for name in [name for name in os.environ if name.startswith(("RINGBACK_", "TWILIO_", "OTEL_"))] + _PLAIN:
    if name != "RINGBACK_CACHE_DIR":
        os.environ.pop(name, None)
