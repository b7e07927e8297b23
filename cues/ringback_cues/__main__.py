"""Write the clips from their recipes."""

from pathlib import Path

from ringback_codecs import ulaw
from ringback_cues.recipes import RECIPES

for name, recipe in RECIPES.items():
    Path(__file__).with_name(f"{name}.ulaw").write_bytes(ulaw.encode(recipe.render()))
