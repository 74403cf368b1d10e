"""Everything in the data folder as one file, and taking such a file in again."""
