"""Lexicons, and translating queries and keywords with them."""
