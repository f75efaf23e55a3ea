"""Judging part of a pool: what the unjudged pairs are likely to be, and which of them to judge next."""
