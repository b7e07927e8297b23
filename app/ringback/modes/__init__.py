"""Conversation, meeting and dictation, and the tools that switch between them."""
