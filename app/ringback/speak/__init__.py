"""From an answer to what the caller hears."""
