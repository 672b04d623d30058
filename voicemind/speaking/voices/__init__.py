"""The engines that turn words into sound: the system's own, and Piper."""
