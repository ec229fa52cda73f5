"""The experiments of the two papers, written with `compare`."""
