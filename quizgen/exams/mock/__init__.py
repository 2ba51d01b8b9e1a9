"""A timed exam on screen: set as a printed one is, sat in either front end, and marked at the end."""
