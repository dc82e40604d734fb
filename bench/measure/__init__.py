"""Measures Spherule beside its peers and writes results/. Run it through scripts/results."""
