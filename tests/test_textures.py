import numpy as np

from eyechart.data.textures import write_textures
from eyechart.images import load_pixels


def generate(folder, **options):
    write_textures(folder, **{"classes": 2, "per_class": 2, "size": 32} | options)
    return {path.relative_to(folder).as_posix(): load_pixels(path) for path in sorted(folder.rglob("*.png"))}


def test_files_are_named_like_kylbergs(tmp_path):
    images = generate(tmp_path, classes=1, per_class=5, size=33)
    names = ["a-p001", "a-p002", "b-p001", "c-p001", "d-p001"]
    assert list(images) == [f"canvas/canvas-{name}.png" for name in names]
    assert {pixels.shape for pixels in images.values()} == {(33, 33)}


def test_an_image_depends_on_the_seed_and_not_on_the_size_of_the_set(tmp_path):
    larger = generate(tmp_path / "larger", classes=3, per_class=3)
    reseeded = generate(tmp_path / "reseeded", seed=1)
    for name, pixels in generate(tmp_path / "small").items():
        np.testing.assert_array_equal(pixels, larger[name])
        assert not np.array_equal(pixels, reseeded[name])


def test_all_28_classes_are_textured_and_hardly_clipped(tmp_path):
    images = generate(tmp_path, classes=28, per_class=1, size=64)
    assert len({pixels.tobytes() for pixels in images.values()}) == 28
    for pixels in images.values():
        assert 15 < pixels.std() < 45
        assert np.isin(pixels, (0, 255)).mean() < 0.01


def test_colour(tmp_path):
    assert {pixels.shape for pixels in generate(tmp_path, colour=True).values()} == {(32, 32, 3)}
