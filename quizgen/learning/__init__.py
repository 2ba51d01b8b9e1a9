"""What a learner knows and what to ask next. Pure functions of the answer log and a clock."""
