"""Enclosures built on Python integers. Every result contains the true value."""
