"""What an exam holds. Pure."""
