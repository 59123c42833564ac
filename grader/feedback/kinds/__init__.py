"""The kind of a mistake: what the failing inputs share, and how the answers are off."""
