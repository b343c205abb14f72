"""`scalespace`: rotation-invariant statistics of Gaussian derivatives across scales.

Each of five scales gives five energies, which grow with contrast, and 59 numbers for shape, which do not.
Shapes are averaged over neighbouring scales: coarse ones rest on few pixels, and a texture moves between
them as the camera's distance changes.

The first 3 values are the image's brightness, its logarithm and the logarithm of its deviation. Then come the
log energies of each scale: of grey level, slope, saddle, Laplacian and contrast, which is a pixel less its
surround. The rest are the shapes in each of `BANDS`:

- 4 for how unevenly slope, saddle, Laplacian and contrast are spread;
- 23 correlations, mostly of a signed response with a size, which tell bright ridges from dark cracks;
- 6 shares, of slopes, dark and bright blobs, dark and bright lines, and saddles;
- 4 for how well directions agree with those at twice the scale;
- 5 angular harmonics on a small circle around each pixel;
- 3 for asymmetry under a half turn, as in relief that is lit from one side;
- 12 for how well directions line up and how much energy clusters, over two distances;
- 2 for how far the whole image has one axis, or two at right angles.
"""

import numpy as np
from numpy.typing import ArrayLike

from eyechart.features.batches import Pixels, Values, checked_images, each_image
from eyechart.features.gaussian_derivatives import Floats, derivatives, smooth
from eyechart.features.structure_statistics import ENERGIES, SHAPES, orientations, responses, summary

SCALES = ((0.6, 1.0), (1.1, 1.5), (1.9, 2.0), (3.2, 3.0), (5.4, 4.0))  # Sigma and grid step, in pixels.
BANDS = np.array([[2, 0, 0, 0, 0], [0, 1, 1, 0, 0], [0, 0, 0, 1, 1]]) / 2  # Each scale's weight in each band.
SIZE = 3 + len(SCALES) * ENERGIES + len(BANDS) * SHAPES

# These lengths are in steps of a scale's own grid.
MARGIN = 2
SURROUND_SIGMA = 3.0
POOLINGS = ((1.6, 3.0), (1.25, 1.5))  # Sigma and step. The second pools the first one's grid again.


def scalespace(images: ArrayLike) -> Values:
    """Describe the brightness of each image, and the energy and shape of its local structure at five scales.

    Parameters
    ----------
    images : uint8 (n, height, width), of any size down to one pixel.

    Returns
    -------
    float (n, 205). There are 3 overall values, 5 energies for each scale, and 59 shapes for each of 3 bands.

    Raises
    ------
    TypeError : if the images are not uint8.
    ValueError : if they have another shape, or no pixels.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart import features
    >>> images = np.random.default_rng(0).integers(0, 256, (2, 32, 32), np.uint8)
    >>> features.scalespace(images).shape
    (2, 205)
    """
    return each_image(_describe, checked_images(images), SIZE)


def _describe(image: Pixels) -> Values:
    brightness = image.mean()
    centred = (image - np.float32(brightness))[None]
    deviation = np.sqrt(np.square(centred).mean())
    scales = np.array([_at_scale(centred, sigma, step) for sigma, step in SCALES])
    overall = brightness / 255, np.log(brightness + 5), np.log(deviation + 0.5)
    return np.concatenate([overall, scales[:, :ENERGIES].ravel(), (BANDS @ scales[:, ENERGIES:]).ravel()])


def _at_scale(image: Floats, sigma: float, step: float) -> Values:
    plane = smooth(image, sigma, step, least=2 * MARGIN + 1)
    sigma /= step
    jet = derivatives(plane[0], sigma, MARGIN)
    coarse = derivatives(smooth(plane, 3**0.5 * sigma)[0], 2 * sigma, MARGIN)
    inner = np.s_[0, MARGIN:-MARGIN, MARGIN:-MARGIN]
    grey, surround = plane[inner], smooth(plane, SURROUND_SIGMA)[inner]
    near = smooth(orientations(jet).reshape(-1, *grey.shape), *POOLINGS[0])
    wide = smooth(near, *POOLINGS[1])
    pools = near.reshape(len(near), -1), wide.reshape(len(wide), -1)
    return summary(plane[0], responses(grey.ravel(), surround.ravel(), jet, coarse), jet, coarse, pools)
