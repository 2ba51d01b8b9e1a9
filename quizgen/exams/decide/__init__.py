"""Deciding whose each paper is and what it answers, and asking the instructor where that is unclear."""
