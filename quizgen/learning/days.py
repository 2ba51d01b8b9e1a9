"""Study days. They follow the learner's wall clock and turn over at night, not at midnight."""

from datetime import date, datetime, timedelta

ROLLOVER_HOUR = 4


def local_now() -> datetime:
    return datetime.now().astimezone()


def study_day(local: datetime, rollover_hour: int = ROLLOVER_HOUR) -> date:
    return (local.replace(tzinfo=None) - timedelta(hours=rollover_hour)).date()


def latest_day(previous: date | None, day: date) -> date:
    """The day to count from after an answer. One day back is a change of time zone; more is a corrected clock."""
    return previous if previous and (previous - day).days == 1 else day
