import os

from ringback.settings import Settings

# Following the README leaves an agent, tokens and an address in the shell or in `.env`. Only the models' place is kept.
Settings.model_config["env_file"] = None
for name in [*filter(lambda name: name.startswith("RINGBACK_"), os.environ), "TWILIO_AUTH_TOKEN", "PORT", "VERBOSITY"]:
    if name != "RINGBACK_CACHE_DIR":
        os.environ.pop(name, None)
