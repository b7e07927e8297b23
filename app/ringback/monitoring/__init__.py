"""Metrics and spans, made from events. They hold no words and no phone numbers."""
