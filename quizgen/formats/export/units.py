"""The unit of a numerical question in Moodle XML.

Moodle charges one penalty for a missing unit and for an unknown one, so with the unit optional it would accept
12.5 km/h for 12.5 m/s. It does scale a number by a unit that it knows, and takes the first answer that matches. So the
units that might be confused are listed with a scale, and the key at that scale comes first, as a wrong answer.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from quizgen.answers.number import NumberAnswer
from quizgen.formats.export.answers import decimal_text, numbers
from quizgen.formats.export.pools import xml_text
from quizgen.model.reading import normalise
from quizgen.model.values import CURRENCIES, Number

MARK = ' quizgen="wrong-unit"'
"""An attribute that Moodle ignores, by which our own importer leaves these units and answers out."""
_SCALE = 10**6
_ALIKE = (
    "nm µm mm cm m km in ft yd mi mm² cm² m² km² ha mm³ cm³ m³ mL L",
    "m/s km/h km/s cm/s mph ft/s m/s²",
    "ns µs ms s min h days weeks months years",
    "µg mg g kg t lb oz mmol mol",
    "M mM mol/L g/L g/mol kg/mol g/mL g/cm³ kg/m³",
    "N kN J kJ MJ cal kcal eV kWh W kW MW Pa kPa MPa bar atm mmHg",
    "mV V kV mA A Ω kΩ Hz kHz MHz GHz",
    "°C °F K ° rad %",
    "bits bytes kB MB GB TB KiB MiB GiB",
    " ".join(CURRENCIES),
)


def wrong_unit_answers(answer: NumberAnswer) -> Iterator[tuple[Number, Number]]:
    """The value and margin at which Moodle finds each right number that was typed with a wrong unit."""
    if not _wrong_units(answer.unit):
        return
    right = [each for each in numbers(answer) if each.correct]
    for each in right:
        assert isinstance(each.value, Number)
        value, margin = each.value * _SCALE, each.margin * _SCALE
        # Around zero, scaling changes nothing, and this would hide a right answer.
        if all(abs(value - Fraction(other.text)) > margin + other.margin for other in right):
            yield value, margin


def unit_elements(answer: NumberAnswer) -> Iterator[str]:
    """The unit may be typed or left out, at no cost."""
    unit, leads = answer.unit, answer.unit in CURRENCIES
    multipliers: dict[str, Number] = {unit: 1} | dict.fromkeys(_wrong_units(answer.unit), Fraction(1, _SCALE))
    if leads:
        # Moodle reads -$5 as 5, in the unit -$.
        is_debt = answer.key < 0
        multipliers[f"-{unit}"] = -1 if is_debt else Fraction(1, _SCALE)
    yield "<units>"
    for name, multiplier in multipliers.items():
        yield (
            f"<unit{'' if name == unit else MARK}><multiplier>{decimal_text(multiplier)}</multiplier>"
            f"<unit_name>{xml_text(name)}</unit_name></unit>"
        )
    yield "</units><unitgradingtype>0</unitgradingtype><unitpenalty>0</unitpenalty><showunits>0</showunits>"
    yield f"<unitsleft>{int(leads)}</unitsleft>"


@cache
def _wrong_units(unit: str) -> list[str]:
    """The other units of its kind. To the marker, ml and mL are one unit."""
    own = normalise(unit)
    kinds = [units for units in map(str.split, _ALIKE) if own in map(normalise, units)]
    alike = max(kinds, key=lambda units: unit in units, default=[])
    return [other for other in alike if normalise(other) != own]
