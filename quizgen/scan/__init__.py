"""From pictures of answer sheets to what is marked on them."""
