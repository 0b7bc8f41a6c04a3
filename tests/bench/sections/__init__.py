"""Each module is one section of the benchmark, with a function `measure`."""
