"""Figures computed from grades and runs."""
