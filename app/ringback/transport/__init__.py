"""The line to the caller. Only this package knows Twilio."""
