"""Readers and writers of the files that an evaluation campaign exchanges."""
