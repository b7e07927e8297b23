"""From a turn to an answer: turns, tools, prompts and history."""
