"""What the agent knows, and what the caller means."""
