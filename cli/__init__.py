"""The batch commands. Each is a module with `add_options(parser)` and `run(options, monitor)`."""

COMMANDS = {
    "inspect": "Say what was read from a file, and write the matrix as it is analysed",
    "pairs": "Score a list of gene pairs for linear and nonlinear coexpression",
    "scan": "Search one gene's partners, or all pairs of the genome",
    "genes": "Test every gene for a difference between the groups",
    "sets": "Test which gene sets move up or down between the groups",
    "network": "Reconstruct a network of the genes that differ, or that vary most",
    "targets": "Rank the genes that may drive the difference, with their drugs",
    "intervene": "Rank the pushes that move a pathway from one state to another",
    "steady": "Find each gene's levels in the long run",
    "pathway": "Convert a pathway to another format",
    "run": "Compute a saved project again, and write its tables, figures and report",
}
