"""Pools, file formats and statistics for relevance assessment. Nothing here needs Django."""
