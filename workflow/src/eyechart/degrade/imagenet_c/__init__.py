"""The fifteen corruptions of ImageNet-C (Hendrycks and Dietterich, 2019), for grey and colour at any size.

Each takes a uint8 image, a severity from 1 to 5 and, if it is random, a generator. As in the original,
results are truncated to uint8, not rounded, and sizes are in pixels whatever the image's.
"""

from eyechart.degrade.framing import Frame

ALL = "imagenet-c"  # In `modes`, this name stands for all fifteen.
SEVERITIES = range(1, 6)
# The benchmark's own pictures were framed like this, and saved as JPEG of this quality.
FRAME = Frame("centre", (224, 224), 224 / 256, "bilinear")
SAVED_QUALITY = 85

# A corruption error is relative to these mean errors of AlexNet.
ALEXNET = {
    "gaussian_noise": 0.886428,
    "shot_noise": 0.894468,
    "impulse_noise": 0.922640,
    "defocus_blur": 0.819880,
    "glass_blur": 0.826268,
    "motion_blur": 0.785948,
    "zoom_blur": 0.798360,
    "snow": 0.866816,
    "frost": 0.826572,
    "fog": 0.819324,
    "brightness": 0.564592,
    "contrast": 0.853204,
    "elastic_transform": 0.646056,
    "pixelate": 0.717840,
    "jpeg_compression": 0.606500,
}
