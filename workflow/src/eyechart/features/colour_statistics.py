"""`colour` describes what grey features cannot see, from the overall hue down to small stains."""

import numpy as np
from numpy.typing import ArrayLike

from eyechart.features.batches import Pixels, Values, checked_images, each_image

QUANTILES = np.array([0.001, 0.05, 0.95, 0.999])
HUES = np.radians(np.arange(0, 360, 60))  # Red, yellow, green, cyan, blue, magenta.
STAIN_CONTRASTS = np.array([12, 24, 48])  # Chroma, in grey levels, away from the median colour.
SIZE = 3 * (2 + len(QUANTILES)) + len(HUES) + len(STAIN_CONTRASTS)


def colour(images: ArrayLike) -> Values:
    """Compute statistics of the brightness and the two opponent colours of each image.

    Parameters
    ----------
    images : uint8 (n, height, width, 3) or grey (n, height, width), of any size down to one pixel.

    Returns
    -------
    float (n, 27). There are six values for each of the three channels, six for hues and three for stains.

    Raises
    ------
    TypeError : if the images are not uint8.
    ValueError : if they have another shape, or no pixels.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart import features
    >>> images = np.random.default_rng(0).integers(0, 256, (2, 32, 32, 3), np.uint8)
    >>> features.colour(images).shape
    (2, 27)
    """
    return each_image(_describe, checked_images(images, colour=True), SIZE)


def _describe(image: Pixels) -> Values:
    planes = np.moveaxis(image, 2, 0) if image.ndim == 3 else np.broadcast_to(image, (3, *image.shape))
    red, green, blue = _local_means(planes).reshape(3, -1)
    channels = np.stack([(red + green + blue) / 3, red - (green + blue) / 2, (green - blue) * 0.75**0.5])

    ranked = np.sort(channels)
    count = ranked.shape[1]
    median = (ranked[:, [(count - 1) // 2]] + ranked[:, [count // 2]]) / 2
    tails = np.abs(ranked[:, np.rint(QUANTILES * (count - 1)).astype(int)] - median)

    _, reddish, greenish = channels
    towards_hues = np.outer(np.cos(HUES), reddish) + np.outer(np.sin(HUES), greenish)
    contrast_squared = ((channels[1:] - median[1:]) ** 2).sum(axis=0)
    stains = contrast_squared > STAIN_CONTRASTS[:, None] ** 2
    return np.concatenate(
        [
            channels.mean(axis=1) / 255,
            np.sqrt(channels.std(axis=1) / 255),
            np.sqrt(tails.ravel() / 255),
            np.sqrt(np.maximum(towards_hues, 0).mean(axis=1) / 255),
            np.sqrt(stains.mean(axis=1)),
        ]
    )


def _local_means(planes: Pixels) -> Values:
    """Average 4 x 4 windows, two pixels apart. This keeps a small stain, but only a quarter of the noise."""
    sums = planes.astype(np.uint16, order="C")
    area = 1
    for _ in range(2):
        if sums.shape[1] >= 4:
            pairs = sums[:, :-1:2] + sums[:, 1::2]
            sums, area = pairs[:, :-1] + pairs[:, 1:], 4 * area
        sums = sums.swapaxes(1, 2)
    return sums / area
