"""What a user asks for: the work behind each command."""
