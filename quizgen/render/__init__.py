"""Drawing content blocks, one module or package for each medium."""
