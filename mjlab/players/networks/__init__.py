"""The players that use neural networks, with their inputs and shipped weights."""
