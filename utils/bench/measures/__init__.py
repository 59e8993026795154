"""A module a measure. Each has a one-line docstring, and measure(bench), which yields rows."""
