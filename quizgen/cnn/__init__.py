"""Layer arithmetic under right and wrong rules. Pure and exact."""
