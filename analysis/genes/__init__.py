"""What changed between the groups: genes, and gene sets."""
