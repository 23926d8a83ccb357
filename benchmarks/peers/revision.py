"""ReVision's classifier (Savva et al., 2011), by its image features. It needs the `peers` extra."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from unchart_pipeline.geometry import Floats, Picture
from unchart_pipeline.straighten import resized

SIDE, PATCH, CODES = 128, 6, 200
SAMPLED = 100  # patches from each picture, for the codebook
FLAT = 0.1  # of the largest variance in the picture


def _patches(picture: Picture) -> tuple[Floats, NDArray[np.integer]]:
    """Every patch that is not flat, normalised, and the quadrant in which it lies."""
    grey = cv2.cvtColor(resized(picture, SIDE / max(picture.shape)), cv2.COLOR_RGB2GRAY)
    pads = [((SIDE - side) // 2, (SIDE - side + 1) // 2) for side in grey.shape]
    square = np.pad(grey, pads, constant_values=np.median(grey[0])).astype(np.float32)
    windows = np.lib.stride_tricks.sliding_window_view(square, (PATCH, PATCH))
    variance = windows.var(axis=(2, 3))
    rows, columns = np.nonzero(variance >= FLAT * variance.max())
    patches = windows[rows, columns].reshape(-1, PATCH**2)
    spread = np.sqrt(variance[rows, columns] + 10)[:, None]
    quadrants = 2 * (2 * rows // len(variance)) + 2 * columns // len(variance)
    return (patches - patches.mean(axis=1, keepdims=True)) / spread, quadrants


class ReVision:
    def __init__(self, pictures: Sequence[Picture], kinds: Sequence[str]) -> None:
        random = np.random.default_rng(0)
        sample = np.concatenate([random.choice(_patches(p)[0], SAMPLED) for p in pictures])
        self._codebook = make_pipeline(
            PCA(PATCH**2 - 1, whiten=True),  # normalising took one dimension away
            MiniBatchKMeans(CODES, random_state=0),
        ).fit(sample)
        self._svm = make_pipeline(StandardScaler(), SVC(kernel="poly", degree=2, coef0=1, C=10))
        self._svm.fit([self._features(picture) for picture in pictures], kinds)

    def kind(self, picture: Picture) -> str:
        return str(self._svm.predict([self._features(picture)])[0])

    def _features(self, picture: Picture) -> Floats:
        patches, quadrants = _patches(picture)
        cells = quadrants * CODES + self._codebook.predict(patches)
        return np.bincount(cells, minlength=4 * CODES).astype(float)
