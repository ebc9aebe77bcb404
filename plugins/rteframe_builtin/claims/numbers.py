"""The numbers in a text, in one form however they were written."""

import re
from collections.abc import Iterator

from rteframe_builtin.english import NUMBER_WORDS

_SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
_MONTHS = "January February March April May June July August September October November December"
_WORD = "|".join(NUMBER_WORDS)
_NUMBER = rf"""(?ix)
    (?P<hour>\d\d?):(?P<minute>\d\d?)(?![\d:])
  | (?: (?P<letter>[a-z])?(?P<digits>\d+(?:[.,]\d+)*) | \b(?P<word>{_WORD})(?:-(?P<unit>{_WORD}))?\b )
    (?:\ ?(?P<scale>{"|".join(_SCALES)})\b)?"""
_ISO_DATE = r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)(?!\d)"


def with_named_months(text: str) -> str:
    """The text with 2025-03-14 as "14 March 2025", which is how an answer would say it."""
    return re.sub(_ISO_DATE, lambda date: f"{int(date[3])} {_MONTHS.split()[int(date[2]) - 1]} {date[1]}", text)


def _values(digits: str, is_english: bool) -> list[float]:
    grouping = "," if is_english else "[.,]"
    whole = re.fullmatch(rf"([1-9]\d{{0,2}}(?:{grouping}\d{{3}})+)(?:[.,](\d+))?", digits)
    if whole:
        return [float(f"{re.sub('[.,]', '', whole[1])}.{whole[2] or 0}")]
    parts = re.split("[.,]", digits)
    # More than two parts are a version or a date.
    return [float(".".join(parts))] if len(parts) <= 2 else [float(part) for part in parts]


def _numbers(text: str, is_english: bool) -> Iterator[float]:
    for found in re.finditer(_NUMBER, text):
        scale = _SCALES.get((found["scale"] or "").lower(), 1) if is_english else 1
        if found["hour"]:
            # 16:00 is 4 pm.
            yield int(found["hour"]) % 12 or 12
            if int(found["minute"]):
                yield int(found["minute"])
        elif found["digits"]:
            # After a letter they are part of a name, such as A3.
            if not found["letter"]:
                yield from (value * scale for value in _values(found["digits"], is_english))
        elif is_english and (found[0].lower() != "one"):
            # "One" alone is more often a pronoun.
            words = (found["word"], found["unit"] or "zero")
            yield sum(NUMBER_WORDS.get(word.lower(), 0) for word in words) * scale


def numbers(text: str, is_english: bool) -> set[str]:
    """1,250,000 and "1.25 million" are one number, and so are 3.50 and 3.5, or 12 and "twelve"."""
    return {f"{value:.15g}" for value in _numbers(text, is_english)}


def roundings(number: str) -> set[str]:
    """What a fraction or a large number may be rounded to: 12.4 to 12, and 3,418 to 3,400."""
    value = float(number)
    rounded = {round(value, 0), round(value, 1)} if "." in number else set()
    # Years are never rounded.
    if value > 2_100:
        rounded |= {float(f"{value:.{digits}g}") for digits in (2, 3)}
    return {f"{each:.15g}" for each in rounded}
