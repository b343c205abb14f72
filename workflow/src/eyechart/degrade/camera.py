"""These are the faults of real cameras. Each has a unit that can be checked against a camera."""

import cv2
import numpy as np

from eyechart.degrade.scene import Scene

FULL_WELL = 5000  # Electrons at white, as in a small industrial sensor.
READ_NOISE = 3  # Electrons.
WAVELENGTHS = np.array([0.610, 0.550, 0.465])  # Red, green and blue, in micrometres.
PLANCK = 0.014388  # The second radiation constant, in micrometres per mired.
SUBPIXELS = 16

_GREYS = np.arange(256, dtype=np.float32) / 255
_LIGHT = np.where(_GREYS <= 0.04045, _GREYS / 12.92, ((_GREYS + 0.055) / 1.055) ** 2.4)  # Linear light.


def motion(scene: Scene, length: float, level: int) -> np.ndarray:
    """Smear the picture along a straight line. An image has the same angle at every level."""
    angle, steps = scene.random(level=0).uniform(0, np.pi), 2 * int(SUBPIXELS * length)
    along = ((np.arange(steps) + 0.5) / steps - 0.5) * length
    return _spread(scene, along * np.sin(angle), along * np.cos(angle))


def defocus(scene: Scene, radius: float, level: int) -> np.ndarray:
    reach = int(np.ceil(SUBPIXELS * radius))
    rows, columns = (np.mgrid[-reach:reach, -reach:reach] + 0.5) / SUBPIXELS
    inside = np.hypot(rows, columns) <= radius
    return _spread(scene, rows[inside], columns[inside])


def jpeg(scene: Scene, quality: float, level: int) -> np.ndarray:
    return through_jpeg(scene.picture, int(quality))


def dark(scene: Scene, stops: float, level: int) -> np.ndarray:
    """Reduce the light and add the shot and read noise that follow, with no gain to make up for it."""
    electrons = _LIGHT * np.float32(FULL_WELL * 2.0**-stops)
    mean = cv2.LUT(scene.picture, electrons / FULL_WELL)
    spread = cv2.LUT(scene.picture, np.sqrt(electrons + READ_NOISE**2) / FULL_WELL)
    return _encoded(mean + spread * scene.random(level).standard_normal(mean.shape, np.float32))


def glare(scene: Scene, stops: float, level: int) -> np.ndarray:
    return cv2.LUT(scene.picture, _encoded(_LIGHT * 2.0**stops))


def cast(scene: Scene, mired: float, level: int) -> np.ndarray:
    """Make the light warmer or cooler than the white balance expects, by Wien's law.

    An image shifts in the same direction at every level.
    """
    if scene.picture.ndim == 2:
        return scene.picture
    shift = mired * scene.random(level=0).choice([-1, 1])
    gains = np.exp(PLANCK * shift * (1 / WAVELENGTHS[1] - 1 / WAVELENGTHS))
    return cv2.LUT(scene.picture, _encoded(_LIGHT[:, None, None] * gains))


def through_jpeg(picture: np.ndarray, quality: int) -> np.ndarray:
    """Save the picture as JPEG and read it back. OpenCV gives the same pixels as Pillow, but faster."""
    colour = picture.ndim == 3
    pixels = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR) if colour else picture
    _, file = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(file, cv2.IMREAD_COLOR_RGB if colour else cv2.IMREAD_GRAYSCALE))


def _spread(scene: Scene, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Share each pixel's light equally among points at these offsets."""
    radius = int(np.abs([rows, columns]).max() + 0.5)
    edges = np.arange(-radius, radius + 2) - 0.5
    kernel = np.histogram2d(rows, columns, [edges, edges])[0] / len(rows)
    window, inner = scene.surroundings(radius)
    return cv2.filter2D(window, -1, kernel, borderType=cv2.BORDER_REFLECT)[inner]


def _encoded(light: np.ndarray) -> np.ndarray:
    """Clip linear light and encode it as 8-bit sRGB."""
    light = light.clip(0, 1)
    greys = np.where(light <= 0.0031308, 255 * 12.92 * light, 269.025 * light ** (1 / 2.4) - 14.025)
    return np.rint(greys).astype(np.uint8)
