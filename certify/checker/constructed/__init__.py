"""The functions that the constructions define, as solutions of differential equations."""
