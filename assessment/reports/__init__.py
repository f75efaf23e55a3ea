"""What reads state: queries in, DataFrames out."""
