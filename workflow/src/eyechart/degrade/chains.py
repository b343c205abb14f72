"""A chain names steps with their strengths. The camera's modes and the user's conditions are chains.

A real lens does not remove the sensor's grain, so what a lens step smooths away is put back. That grain is
one figure for the data set: what the quietest tenth of the images show where they are flattest. Each image's
own would be mostly its texture, and would give away its class through any blur.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from eyechart.core.pixels import grain_of
from eyechart.degrade.framing import Frame
from eyechart.degrade.scene import Scene, noise_left, reduction
from eyechart.degrade.steps import BLURS, NOISE, NOISES, SCALE, SHRINKS, STEPS, in_words, sensor
from eyechart.degrade.steps.shot import Shot, as_bytes

Chain = Mapping[str, float]
Mixture = Sequence[tuple[Chain, float]]  # Chains, each with the share of the images that it acts on.
LENS = [name for name, step in STEPS.items() if step.reach]
FOCUS = ("blur", "defocus")  # The mode `camera` loses its focus in one of these ways.
QUIET_SENSOR = 1  # The least noise of the mode `camera`, in grey levels.
LEAST_GRAIN = 0.3  # Rounding to 8 bits adds as much noise as this.
SQUARE_WIDTHS = {"blur": 12**0.5, "defocus": 3**0.5, "square": 1}  # The square that spreads light as far.
LEAST_SQUARE = 2  # This and the widths below are in the frame's pixels.
ORDINARY = (
    {"square": 3, NOISE: 10, "jpeg": 55},
    {"square": 5, NOISE: 3, "jpeg": 85},
    {"square": 7, "dark": 2, NOISE: 3, "jpeg": 75},
    {"square": 9, NOISE: 4, "jpeg": 70},
)


def photograph(shot: Shot, chain: Chain, *, on_file: bool, grain: bool) -> np.ndarray:
    """Apply the steps in a camera's order, and return the framed picture.

    With `on_file`, strengths are in the file's pixels and the framing comes last. With `grain`, the noise
    that the lens has smoothed away is put back, as a sensor would.
    """
    scene, steps = shot.scene, {name: chain[name] for name in STEPS if _acts(name, chain)}
    margin, shrink = int(sum(STEPS[name].reach * steps[name] for name in steps) + 0.5), steps.pop(SCALE, 1)
    view = scene.file_view(margin, shrink) if on_file else scene.framed_view(margin, shrink)
    shot.pitch, shot.binning = view.pitch, view.binning
    lens = {name: steps.pop(name) for name in LENS if name in steps}
    pixels = _apply(lens, view.pixels, shot)[view.inner]
    if grain and (lens or shrink > 1):
        before = scene.grain * (1 if on_file else _noise_gain(scene.frame, scene.original.shape))
        lost = math.sqrt(max(before**2 - (grain_of(pixels) * view.binning) ** 2, 0))
        pixels = sensor.noise(pixels, lost, shot) if lost / view.binning > LEAST_GRAIN else pixels
    return view.frame(as_bytes(_apply(steps, pixels, shot)))


def _acts(name: str, chain: Chain) -> bool:
    neutral, most = STEPS[name].span
    return (chain.get(name, neutral) - neutral) * (most - neutral) > 0


def _apply(steps: Chain, pixels: np.ndarray, shot: Shot) -> np.ndarray:
    for name, strength in steps.items():
        if apply := STEPS[name].function:
            pixels = apply(pixels, strength, shot)
    return pixels


def single(name: str, scene: Scene, strength: float, level: int) -> np.ndarray:
    """One step as a mode, whose strength is in the frame's pixels.

    Its noise is added after the framing, since on a large file no sensor's could be strong enough to show.
    """
    on_file = scene.camera_order and name != NOISE
    strength = for_camera(name, strength, scene.frame, scene.original.shape) if on_file else strength
    return photograph(Shot(scene, level), {name: strength}, on_file=on_file, grain=scene.camera_order)


def mixed(scene: Scene, highest: float, level: int) -> np.ndarray:
    """The papers' three steps, each at a random level up to `highest`."""
    shot, shrinks = Shot(scene, level), sum(factor <= scene.most_shrink for factor in SHRINKS)
    most = int(highest), int(highest), min(int(highest), shrinks)
    blur, noise, shrink = shot.rng.integers(1, most, endpoint=True) - 1
    chain = {"blur": BLURS[blur], NOISE: NOISES[noise], SCALE: SHRINKS[shrink]}
    return photograph(shot, chain, on_file=False, grain=scene.camera_order)


def camera(scene: Scene, highest: float, level: int) -> np.ndarray:
    """A loss of focus, a smear, dim light, noise and JPEG, each at a random strength up to level `highest`.

    Half of the pictures have no smear, half keep their light, and slight noise is the commonest, as with real
    cameras. This sensor has its own noise, whatever the file's was.
    """
    shot = Shot(scene, level)
    focus, (spread, smear, dimming, noise, compression) = shot.rng.choice(FOCUS), shot.rng.random(5)
    shares = {focus: math.sqrt(spread), "motion": 2 * smear - 1, "dark": 2 * dimming - 1}
    shares |= {NOISE: noise**2, "jpeg": compression}
    chain = {
        name: partly(name, STEPS[name].strengths[int(highest) - 2], share) for name, share in shares.items()
    }
    chain |= {
        name: for_camera(name, chain[name], scene.frame, scene.original.shape) for name in (focus, "motion")
    }
    chain[NOISE] += QUIET_SENSOR
    return photograph(shot, chain, on_file=True, grain=False)


def condition(scene: Scene, chain: Chain, level: int) -> np.ndarray:
    """A chain in the file's own units. Unless it names the sensor's noise, that stays what it was."""
    if not any(_acts(name, chain) for name in chain):
        return scene.picture
    return photograph(Shot(scene, level), chain, on_file=True, grain=NOISE not in chain)


def mixture(scene: Scene, parts: Mixture, level: int) -> np.ndarray:
    """One of several conditions. An image gets the same place among them in every mixture."""
    return condition(scene, _part(scene, parts), level)


def unseen(scene: Scene, factor: float, level: int, parts: Mixture = ()) -> np.ndarray:
    """One of the given conditions or of four ordinary ones, at another strength.

    A square takes the place of its blur, and it gets a slight one if it has none.
    """
    pixel = for_camera("square", 1, scene.frame, scene.original.shape)
    chain = _part(scene, parts or [({**each, "square": each["square"] * pixel}, 1) for each in ORDINARY])
    width = math.hypot(*(chain.get(name, 0) * each for name, each in SQUARE_WIDTHS.items()))
    others = {name: strength for name, strength in chain.items() if name not in SQUARE_WIDTHS}
    chain = others | {"square": max(width, LEAST_SQUARE * pixel)}
    return condition(scene, {name: partly(name, chain[name], factor) for name in chain}, level)


def _part(scene: Scene, parts: Mixture) -> Chain:
    chains, shares = zip(*parts, strict=True)
    return chains[np.searchsorted(np.cumsum(shares), scene.random(level=1).uniform(0, sum(shares)))]


def partly(name: str, strength: float, share: float) -> float:
    """The strength that lies that share of the way from none to the given one."""
    neutral, most = STEPS[name].span
    result = neutral + share * (strength - neutral)
    return max(result, most) if most < neutral else result  # JPEG has no quality under 1.


def for_camera(name: str, strength: float, frame: Frame, shape: Sequence[int]) -> float:
    """Convert a strength on the framed picture to that on a file of the given height and width."""
    if name == NOISE:
        return strength / _noise_gain(frame, tuple(shape))
    factor = math.sqrt(math.prod(frame.factors(shape)))
    if name == SCALE:
        return strength if frame.framing == "crop" else max(strength * factor, 1)
    return strength * factor if name in LENS else strength


@lru_cache
def _noise_gain(frame: Frame, shape: tuple[int, ...]) -> float:
    """The share of a file's white noise that is left after the framing."""
    if frame.is_delegated:
        return noise_left(min(frame.factors(shape)))
    factor = reduction(frame, shape)
    noise = as_bytes(np.random.default_rng(0).normal(128, 30, [round(side / factor) for side in shape]))
    return float(frame(noise, shape).std() / noise.std() / factor)


def describe(chain: Chain) -> str:
    """Put a chain into words, in the camera's order."""
    return ", ".join(f"{name} {in_words(name, chain[name])}" for name in STEPS if name in chain)
