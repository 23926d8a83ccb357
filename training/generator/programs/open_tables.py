"""Real tables from the npm package vega-datasets: those that are public domain, CC0 or CC BY."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from training.generator.programs.process import NODE_MODULES
from unchart_pipeline.geometry import Floats

FOLDER = NODE_MODULES / "vega-datasets/data"


class Recipe(NamedTuple):
    """A value of `None` counts records. Several values are series where `series` is `None`."""

    title: str
    value_title: str
    file: str
    along: str
    series: str | None
    values: tuple[str | None, ...]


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
RECIPES = [
    Recipe("Life expectancy", "Years", "gapminder.json", "year", "country", ("life_expect",)),
    Recipe("Fertility", "Births per woman", "gapminder.json", "year", "country", ("fertility",)),
    Recipe("Population", "People", "gapminder.json", "year", "country", ("pop",)),
    Recipe("Income per person", "Dollars", "gapminder-health-income.csv", "country", None, ("income",)),
    Recipe("Life expectancy by country", "Years", "gapminder-health-income.csv", "country", None, ("health",)),
    Recipe("Carbon dioxide at Mauna Loa", "Parts per million", "co2-concentration.csv", "Date", None, ("CO2", "adjusted CO2")),
    Recipe("Global temperature anomaly", "Degrees", "global-temp.csv", "year", None, ("temp",)),
    Recipe("Electricity in Iowa", "Net generation", "iowa-electricity.csv", "year", "source", ("net_generation",)),
    Recipe("Unemployed by industry", "Thousands", "unemployment-across-industries.json", "date", "series", ("count",)),
    Recipe("Unemployment rate", "Percent", "unemployment-across-industries.json", "date", "series", ("rate",)),
    Recipe("Jobs in the United States", "Thousands", "us-employment.csv", "month", None, JOBS),
    Recipe("Change in jobs", "Thousands", "us-employment.csv", "month", None, ("nonfarm_change",)),
    Recipe("Daily high temperature", "Degrees", "weather.csv", "date", "location", ("temp_max",)),
    Recipe("Daily rainfall", "Millimetres", "weather.csv", "date", "location", ("precipitation",)),
    Recipe("Wind speed", "Metres a second", "weather.csv", "date", "location", ("wind",)),
    Recipe("Days by weather", "Days", "weather.csv", "weather", "location", (None,)),
    Recipe("Bird strikes by state", "Strikes", "birdstrikes.csv", "Origin State", "Time of day", (None,)),
    Recipe("Bird strikes by phase of flight", "Strikes", "birdstrikes.csv", "Phase of flight", "Wildlife Size", (None,)),
    Recipe("Bird strikes by species", "Strikes", "birdstrikes.csv", "Wildlife Species", None, (None,)),
    Recipe("Body mass of penguins", "Grams", "penguins.json", "Species", "Sex", ("Body Mass (g)",)),
    Recipe("Population by state", "People", "population_engineers_hurricanes.csv", "state", None, ("population",)),
    Recipe("Obesity by state", "Share of adults", "obesity.json", "state", None, ("rate",)),
    Recipe("The price of wheat", "Shillings", "wheat.json", "year", None, ("wheat",)),
]  # fmt: skip


def open_tables(folder: Path = FOLDER) -> list[Table]:
    files = {name: records(folder / name) for name in {recipe.file for recipe in RECIPES}}
    return [_table(recipe, files[recipe.file]) for recipe in RECIPES]


def records(path: Path) -> list[dict[str, Any]]:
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
