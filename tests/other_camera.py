"""A camera by brute force, on the whole file and from SciPy and Pillow alone."""

import io

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage, signal


def photographed(image, rng, scale=1, blur=0, defocus=0, motion=0, box=0, dark=0, noise=0, jpeg=0):
    """The strengths are those of `conditions`. `box` is the width of a square blur."""
    if scale > 1:
        size = [round(side / scale) for side in image.shape[1::-1]]
        image = np.asarray(Image.fromarray(image).resize(size, Image.Resampling.BICUBIC))
    planes = np.atleast_3d(image).astype(np.float32)
    if blur:
        planes = ndimage.gaussian_filter(planes, (blur / scale, blur / scale, 0))
    if box:
        planes = ndimage.uniform_filter(planes, (box, box, 1))
    if defocus:
        planes = _convolved(
            planes, defocus / scale, lambda pen, centre, r: pen.circle((centre, centre), r, 255)
        )
    if motion:
        along = np.exp(1j * rng.uniform(0, np.pi))

        def line(pen, centre, reach):
            ends = [(centre + side * along.real, centre + side * along.imag) for side in (-reach, reach)]
            pen.line(ends, 255)

        planes = _convolved(planes, motion / scale / 2, line)
    if dark:
        electrons = _linear(planes) * 5000 / 2**dark
        seen = ((rng.poisson(electrons) + rng.normal(0, 3, planes.shape)) / 5000).clip(0, 1)
        planes = 255 * np.where(seen <= 0.0031308, 12.92 * seen, 1.055 * seen ** (1 / 2.4) - 0.055)
    if noise:
        planes = planes + noise * rng.standard_normal(planes.shape, np.float32)
    image = np.rint(planes).clip(0, 255).astype(np.uint8).reshape(image.shape)
    if jpeg:
        Image.fromarray(image).save(file := io.BytesIO(), "JPEG", quality=int(jpeg))
        image = np.asarray(Image.open(file))
    return image


def light(image):
    return float(_linear(image).mean())


def _linear(image):
    grey = image.clip(0, 255) / 255
    return np.where(grey <= 0.04045, grey / 12.92, ((grey + 0.055) / 1.055) ** 2.4)


def _convolved(planes, reach, draw):
    """The kernel is drawn at 15 times its size."""
    margin = int(reach) + 1
    canvas = Image.new("L", (15 * (2 * margin + 1),) * 2)
    draw(ImageDraw.Draw(canvas), canvas.width // 2, 15 * reach)
    kernel = np.asarray(canvas.convert("F").reduce(15))[..., None]
    padded = np.pad(planes, [(margin, margin)] * 2 + [(0, 0)], "symmetric")
    return signal.fftconvolve(padded, kernel / kernel.sum(), "valid", axes=(0, 1))
