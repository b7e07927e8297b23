"""The demo agent: a fictional bicycle shop."""

from pathlib import Path

AGENT_FILE = Path(__file__).with_name("agent.yaml")
