"""The models, each behind a small protocol, and the scheduler that runs them."""
