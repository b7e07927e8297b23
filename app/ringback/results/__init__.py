"""What a call came to, and the ways in which that reaches the user."""
