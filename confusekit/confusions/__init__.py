"""The stages from candidate pairs to ranked findings."""
