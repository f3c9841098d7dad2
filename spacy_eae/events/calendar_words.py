"""The English names of months and weekdays, and patterns that match them in lower case."""

MONTHS = [
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
]
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

MONTH_PATTERN = "(?:{})(?![a-z])".format("|".join([*MONTHS, "sept", *(m[:3] for m in MONTHS)]))
WEEKDAY_PATTERN = "(?:{})(?![a-z])".format(
    "|".join([*WEEKDAYS, "tues", "weds", "thurs", "thur", *(day[:3] for day in WEEKDAYS)])
)


def number_month(name: str) -> int:
    """Give the number of a month's name or abbreviation. January is 1."""
    return [month[:3] for month in MONTHS].index(name[:3]) + 1


def number_weekday(name: str) -> int:
    """Give the number of a weekday's name or abbreviation. Monday is 0, as in `datetime`."""
    return [day[:3] for day in WEEKDAYS].index(name[:3])
