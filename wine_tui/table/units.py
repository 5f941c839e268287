"""The units that numbers can carry, and how they relate."""

from typing import NamedTuple

CURRENCY_SIGNS = "$€£¥₹₩₽₺₪₫฿"
DAY_SECONDS = 86_400


class Unit(NamedTuple):
    """What a unit measures, and how large it is beside the others that do."""

    measures: str
    size: float


def _sizes() -> dict[str, Unit]:
    """Tools such as du and ls count in 1,024s; only kB, MB and so on count in thousands."""
    units = {"B": Unit("size", 1)}
    for power, letter in enumerate("KMGTP", 1):
        for spelling in (letter, f"{letter}i", f"{letter}iB"):
            units[spelling] = Unit("size", 1024.0**power)
        units[f"{letter}B"] = Unit("size", 1000.0**power)
    return units | {"kB": units["KB"], "k": units["K"]}


_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "ms": 1e-3, "s": 1, "sec": 1}
_SECONDS |= {"min": 60, "h": 3600, "d": DAY_SECONDS, "yr": 365 * DAY_SECONDS}
_MEASURES: dict[str, dict[str, float]] = {
    "time": _SECONDS,
    "length": {"mm": 1e-3, "cm": 1e-2, "m": 1, "km": 1e3},
    "mass": {"mg": 1e-3, "g": 1, "kg": 1e3},
    "volume": {"ml": 1e-3, "mL": 1e-3, "l": 1, "L": 1},
    "balance": {"Cr": 1, "CR": 1, "Dr": -1, "DR": -1},
}
UNITS = _sizes() | {
    name: Unit(measure, size)
    for measure, sizes in _MEASURES.items()
    for name, size in sizes.items()
}


def conversion(unit: str, wanted: str) -> float | None:
    """What a number in `unit` is multiplied by to be in `wanted`; None if they do not relate."""
    if unit == wanted or ("" in (unit, wanted) and is_money(unit or wanted)):
        return 1.0
    if unit in UNITS and wanted in UNITS and UNITS[unit].measures == UNITS[wanted].measures:
        return UNITS[unit].size / UNITS[wanted].size
    return None


def shown(unit: str | None) -> str:
    """The unit that numbers are shown with. A balance has none, since its sign says it all."""
    return "" if unit in _MEASURES["balance"] else unit or ""


def is_money(unit: str) -> bool:
    """Whether the unit is a currency sign."""
    return len(unit) == 1 and unit in CURRENCY_SIGNS


def with_unit(number: str, unit: str) -> str:
    """A written number with its unit: after it, or a currency before."""
    if not number or not is_money(unit):
        return number and number + unit
    return f"-{unit}{number[1:]}" if number.startswith("-") else unit + number
