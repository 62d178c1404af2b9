"""The replay of certificates, on the standard library alone."""
