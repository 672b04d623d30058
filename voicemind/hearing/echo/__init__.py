"""Echo cancellation: takes the hub's own voice out of what the microphone heard."""
