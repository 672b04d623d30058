"""What each client may see."""
