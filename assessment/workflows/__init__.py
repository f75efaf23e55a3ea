"""What changes state. Each function owns its transaction and never sees a request."""
