"""Chip descriptions, as TOML data."""
