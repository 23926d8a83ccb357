"""A few small images for tests of jobs. Each has its own width, by which faults pick it out."""

import json
import shutil
from functools import cached_property

import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageFilter

import unchart
from unchart.formats import json_line

PETS = {"Dogs": 48, "Cats": 31, "Fish": 12}
WIDTHS = {"pets.png": 400, "fruit.png": 410, "travel.png": 420, "photo.jpg": 200}


def draw_bars(path, values, width):
    figure = Figure(figsize=(width / 100, 3), dpi=100, layout="tight")
    axes = figure.subplots()
    axes.bar_label(axes.bar(list(values), list(values.values())))
    axes.margins(y=0.15)
    figure.savefig(path)


def draw_pie(path, values, width):
    figure = Figure(figsize=(width / 100, 3), dpi=100)
    figure.subplots().pie(list(values.values()), labels=list(values), autopct="%d%%")
    figure.savefig(path)


def draw_photo(path, width):
    noise = np.random.default_rng(0).integers(0, 160, (12, 16, 3), dtype=np.uint8)
    Image.fromarray(noise).resize((width, 150)).filter(ImageFilter.GaussianBlur(3)).save(path)


class Corpus:
    """Three charts, a copy of one, a photograph, a cut-off image and a file that is no image."""

    def __init__(self, folder):
        self.folder = folder
        draw_bars(folder / "pets.png", PETS, WIDTHS["pets.png"])
        draw_bars(folder / "fruit.png", {"Apples": 20, "Pears": 65}, WIDTHS["fruit.png"])
        draw_pie(folder / "travel.png", {"Bus": 50, "Car": 30, "Foot": 20}, WIDTHS["travel.png"])
        draw_photo(folder / "photo.jpg", WIDTHS["photo.jpg"])
        shutil.copy(folder / "pets.png", folder / "copy.png")
        (folder / "cut.png").write_bytes((folder / "pets.png").read_bytes()[:300])
        (folder / "notes.txt").write_text("These are the figures.")

    def copy(self, folder, *names):
        folder.mkdir(parents=True, exist_ok=True)
        for name in names or [path.name for path in self.folder.iterdir()]:
            shutil.copy(self.folder / name, folder)
        return folder

    @cached_property
    def undisturbed(self):
        """Each image's result with nothing in the way, by file name."""
        images = [path for path in self.folder.iterdir() if path.suffix != ".txt"]
        return by_name(json_line(unchart.read(path)) for path in images)

    def results(self, *names):
        return {name: self.undisturbed[name] for name in names}


def by_name(json_lines):
    """Results without their sources, by file name, each of which must come up just once."""
    results = [json.loads(line) for line in json_lines]
    ties = ("figure_id", "book", "page", "image_hash")  # which only stored results have
    results = [{key: value for key, value in r.items() if key not in ties} for r in results]
    named = {result.pop("source").rsplit("/", 1)[-1]: result for result in results}
    assert len(named) == len(results)
    return named
