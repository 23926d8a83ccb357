"""Real tables from the npm package vega-datasets: those that are public domain, CC0 or CC BY."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from training.generator.programs.process import NODE_MODULES, SCRIPTS
from unchart_pipeline.geometry import Floats

FOLDER = NODE_MODULES / "vega-datasets/data"


class Recipe(NamedTuple):
    """A value of `None` counts records. Several values are series where `series` is `None`."""

    title: str
    value_title: str
    along: str
    series: str | None
    values: tuple[str | None, ...] = (None,)


@dataclass(frozen=True)
class Table:
    title: str
    along_title: str
    value_title: str
    labels: tuple[str, ...]
    """Years, ISO dates or names."""
    names: tuple[str, ...]
    values: Floats
    """Series by labels."""

    @property
    def in_time(self) -> bool:
        return self.labels[0][:4].isdigit()


JOBS = ("construction", "manufacturing", "information", "government", "financial_activities")
RECIPES = {
    "gapminder.json": [
        Recipe("Life expectancy", "Years", "year", "country", ("life_expect",)),
        Recipe("Fertility", "Births per woman", "year", "country", ("fertility",)),
        Recipe("Population", "People", "year", "country", ("pop",)),
    ],
    "gapminder-health-income.csv": [
        Recipe("Income per person", "Dollars", "country", None, ("income",)),
        Recipe("Life expectancy by country", "Years", "country", None, ("health",)),
    ],
    "co2-concentration.csv": [
        Recipe("Carbon dioxide", "Parts per million", "Date", None, ("CO2", "adjusted CO2")),
    ],
    "global-temp.csv": [Recipe("Global temperature anomaly", "Degrees", "year", None, ("temp",))],
    "iowa-electricity.csv": [
        Recipe("Electricity in Iowa", "Net generation", "year", "source", ("net_generation",)),
    ],
    "unemployment-across-industries.json": [
        Recipe("Unemployed by industry", "Thousands", "date", "series", ("count",)),
        Recipe("Unemployment rate", "Percent", "date", "series", ("rate",)),
    ],
    "us-employment.csv": [
        Recipe("Jobs in the United States", "Thousands", "month", None, JOBS),
        Recipe("Change in jobs", "Thousands", "month", None, ("nonfarm_change",)),
    ],
    "weather.csv": [
        Recipe("Daily high temperature", "Degrees", "date", "location", ("temp_max",)),
        Recipe("Daily rainfall", "Millimetres", "date", "location", ("precipitation",)),
        Recipe("Wind speed", "Metres a second", "date", "location", ("wind",)),
        Recipe("Days by weather", "Days", "weather", "location"),
    ],
    "birdstrikes.csv": [
        Recipe("Bird strikes by state", "Strikes", "Origin State", "Time of day"),
        Recipe("Bird strikes by phase of flight", "Strikes", "Phase of flight", "Wildlife Size"),
        Recipe("Bird strikes by species", "Strikes", "Wildlife Species", None),
    ],
    "penguins.json": [
        Recipe("Body mass of penguins", "Grams", "Species", "Sex", ("Body Mass (g)",)),
    ],
    "population_engineers_hurricanes.csv": [
        Recipe("Population by state", "People", "state", None, ("population",)),
    ],
    "obesity.json": [Recipe("Obesity by state", "Share of adults", "state", None, ("rate",))],
    "wheat.json": [Recipe("The price of wheat", "Shillings", "year", None, ("wheat",))],
}


def open_tables() -> list[Table]:
    files = {name: records(name) for name in RECIPES}
    return [_table(recipe, files[name]) for name in RECIPES for recipe in RECIPES[name]]


def records(name: str) -> list[dict[str, Any]]:
    path = FOLDER / name
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing. Run {SCRIPTS / 'install.sh'}.")
    text = path.read_text(encoding="utf-8")
    return list(json.loads(text) if path.suffix == ".json" else csv.DictReader(text.splitlines()))


def _table(recipe: Recipe, rows: list[dict[str, Any]]) -> Table:
    cells: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        label = str(row[recipe.along])
        label = label[:10] if label[:4].isdigit() else label  # dates lose their hour
        for field in recipe.values:
            name = row[recipe.series] if recipe.series else (field or "count").replace("_", " ")
            value = row[field] if field else 1
            if name not in (None, ".") and value not in (None, ""):
                cells[name][label].append(float(value))
    labels = sorted(set.intersection(*map(set, cells.values())))
    total = np.mean if recipe.values[0] else np.sum
    values = np.array([[total(series[label]) for label in labels] for series in cells.values()])
    along = recipe.along.capitalize()
    return Table(recipe.title, along, recipe.value_title, tuple(labels), tuple(cells), values)
