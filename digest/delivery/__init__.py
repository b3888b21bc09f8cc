"""What is due, composing it, and sending it."""
