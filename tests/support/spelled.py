"""Clean columns, and the same values as Python's own formatters spell them for people."""

import numpy as np
import pandas as pd


def _marks(form, group=",", decimal=".", minus="-"):
    table = str.maketrans({",": group, ".": decimal, "-": minus})
    return lambda value: form.format(value).translate(table)


def _lakhs(value):
    whole, cents = f"{abs(value):.2f}".split(".")
    groups = [whole[max(0, end - 2) : end] for end in range(len(whole) - 3, 0, -2)]
    return "-" * (value < 0) + "₹" + ",".join([*groups[::-1], whole[-3:]]) + "." + cents


NUMBERS = {
    "1,234.5": _marks("{:,}"),
    "1.234,5": _marks("{:,}", ".", ","),
    "1234,5": _marks("{}", decimal=","),
    "1 234,5 €": _marks("{:,.2f}\u00a0€", "\u202f", ","),
    "1 234.5": _marks("{:,}", " "),
    "CHF 1'234.5": _marks("CHF {:,.2f}", "\u2019"),
    "1234.5": _marks("{}", minus="\u2212"),
    "1234.5%": _marks("{}%"),
    "1234.5 kg": _marks("{:+} kg"),
    "1234,5 °C": _marks("{}°C", decimal=","),
    "1234.5 widgets": lambda x: f"{x} widget" + "s" * (x > 0),
    "$1,234.5": lambda x: "-" * (x < 0) + f"${abs(x):,.2f}",
    "£1,234.5": lambda x: f"(£{-x:,.2f})" if x < 0 else f" £{x:,.2f} ",
    "US$1,234.5": lambda x: f"US$ ({-x:,})" if x < 0 else f"US$ {x:,}",
    "€1.234,5": _marks("€ {:,.2f}", ".", ","),
    "1'234.5": lambda x: f"{abs(x):,}".replace(",", "'") + "-" * (x < 0),
    "₹1,234.5": _lakhs,
}
"""A way to spell a number, by the format that `schema()` must show for it."""


def _pattern(pattern):
    def spell(time):
        ending = {1: "st", 2: "nd", 3: "rd"}.get(time.day % 20 if time.day < 31 else 1, "th")
        short = {"d": time.day, "m": time.month, "h": time.hour % 12 or 12, "th": ending}
        return time.strftime(pattern.format(**short))

    return spell


DATES = {
    name: _pattern(pattern)
    for name, pattern in {
        "YYYY/MM/DD": "%Y/%m/%d",
        "YYYY-MM-DD": "%Y-{m}-{d}",
        "DD.MM.YYYY": "%d.%m.%Y",
        "DD/MM/YYYY": "{d}/{m}/%Y",
        "MM/DD/YYYY": "%m/%d/%Y",
        "MM/DD/YY": "{m}/{d}/%y",
        "DD.MM.YY": "%d.%m.%y",
        "YY/MM/DD": "%y/%m/%d",
        "DD-Mon-YY": "%d-%b-%y",
        "DD Mon YYYY": "{d}{th} %B %Y",
        "DDMonYYYY": "%d%b%Y",
        "Mon DD, YYYY": "%A, %B {d}, %Y",
        "Mon YYYY": "%b %Y",
        "MM/YYYY": "%m/%Y",
        "DD/MM/YYYY hh:mm": "%d/%m/%Y %H:%M",
        "MM/DD/YYYY hh:mm:ss AM": "{m}/{d}/%Y {h}:%M:%S %p",
        "Mon DD, YYYY hh:mm AM": "%b {d}, %Y at %I:%M\u202f%p",
        "YYYY/MM/DD hh:mm:ss": "%Y/%m/%d %H:%M:%S.%f",
        "DD Mon YYYY hh:mm:ss": "%a, %d %b %Y %H:%M:%S %z",
    }.items()
}
SPELLINGS = NUMBERS | DATES


def clean_values(name, rng, rows):
    """Random values that the spelling with that name holds exactly."""
    if name in NUMBERS:
        return pd.Series(np.round(rng.normal(size=rows) * 10 ** rng.uniform(0, 7, rows), 2) + 0.0)
    span = pd.to_datetime(["1951-01-01", "2049-01-01"]).as_unit("us").asi8
    times = pd.Series(pd.to_datetime(rng.integers(*span, rows), unit="us"))
    if name == "YYYY/MM/DD hh:mm:ss":
        return times
    times = times.dt.floor("s" if "ss" in name else "min" if "hh" in name else "D")
    if "DD" not in name:
        return times.dt.to_period("M").dt.to_timestamp()
    return times.dt.tz_localize("-03:30") if name == "DD Mon YYYY hh:mm:ss" else times


def spelled_table(names, seed, rows=80):
    """A clean table with a column for each name, the same as text, and a y. Both have gaps."""
    rng = np.random.default_rng(seed)
    clean = pd.DataFrame({name: clean_values(name, rng, rows) for name in names})
    spelled = pd.DataFrame(
        {name: list(map(SPELLINGS[name], clean[name].tolist())) for name in names}
    )
    gaps = rng.random(clean.shape) < 0.1
    markers = rng.choice(np.array([None, "", "N/A", " - ", "#VALUE!"], object), clean.shape)
    return clean.mask(gaps), spelled.mask(gaps, markers), rng.normal(size=rows)
