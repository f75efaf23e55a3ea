"""Help for someone who reads a record against a topic."""
