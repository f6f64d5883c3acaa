"""Runs kernels through every configuration of ncpu and compares them with a reference."""
