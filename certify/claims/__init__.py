"""What is asserted: expressions, priors, statements and the certificate format."""
