"""The built-in banks. Data only: this file lets the wheel and `importlib.resources` find them."""
