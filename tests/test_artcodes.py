import csv

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal
from scipy import ndimage

from eyechart.artcodes import draw
from eyechart.artcodes.decode import CLASSIC, LOOSE, Rules, decode
from eyechart.artcodes.generate import picture, random_code, write_markers
from eyechart.artcodes.motifs import FLAWS
from eyechart.artcodes.rules import census, codes
from eyechart.artcodes.tree import NONE, region_tree
from eyechart.images import load

CODE = (1, 1, 2, 3, 5)
seeds = st.integers(0, 2**32)
# Regions of one, two and three blobs, and an empty one.
SKETCH = """
    .......................
    .#####################.
    .#...#.....#.......#.#.
    .#.#.#.#.#.#.#.#.#.#.#.
    .#...#.....#.......#.#.
    .#####################.
    .......................
"""


def sketch(text):
    return np.array([[0 if mark == "#" else 255 for mark in row] for row in text.split()], np.uint8)


def scan(image, rules=LOOSE):
    tree = region_tree(image, 128)
    return list(codes(tree, census(tree), rules).values())


def generated(code=CODE, seed=0, **options):
    return cv2.cvtColor(picture(np.random.default_rng(seed), code, **options), cv2.COLOR_RGB2GRAY)


def read(grey, rules=LOOSE):
    return sorted(marker.code for marker in decode(grey, rules))


def with_noise(image, sigma):
    return (image + np.random.default_rng(0).normal(0, sigma, image.shape)).clip(0, 255).astype(np.uint8)


def jpeg(grey, quality):
    return cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 0)


def test_tree_of_a_worked_example():
    tree = region_tree(sketch("........ .#####.. .#...#.# .#.#.#.# .#...#.. .#####.. ........"), 128)
    # The paper, the ring, its hole, the bar at the frame and the dot.
    assert tree.parent.tolist() == [NONE, 0, 1, NONE, 2]
    assert tree.dark.tolist() == [False, True, False, True, True]
    assert tree.area.tolist() == [54, 25, 9, 2, 1]
    assert tree.box[1:].tolist() == [[1, 1, 6, 6], [2, 2, 5, 5], [2, 7, 4, 8], [3, 3, 4, 4]]
    assert tree.labels()[3].tolist() == [0, 1, 2, 4, 2, 1, 0, 3]


@pytest.mark.parametrize(
    ("ink", "paper", "parents"), [(0, 200, [NONE, 0, 1]), (100, 255, [NONE, 0, 0, 0, 0])]
)
def test_grey_values_decide_whether_diagonal_neighbours_join(ink, paper, parents):
    diamond = np.where(sketch("..... ..#.. .#.#. ..#.. ....."), paper, ink)
    assert region_tree(diamond, 128).parent.tolist() == parents


def test_specks_become_part_of_what_encloses_them():
    tree = region_tree(sketch("...... .#.##. ...##. ......"), 128, min_area=2)
    assert tree.area.tolist() == [24, 4]
    assert tree.labels()[1].tolist() == [0, 0, 0, 1, 1, 0]


@given(arrays(bool, st.tuples(st.integers(1, 14), st.integers(1, 14)), fill=st.nothing()))
def test_tree_has_the_patches_that_scipy_finds(dark):
    # Such deep black wins every diagonal.
    tree = region_tree(np.where(dark, -9, 1), 0)
    labels = tree.labels()
    ink, inks = ndimage.label(dark, np.ones((3, 3)))
    paper, papers = ndimage.label(~dark)
    assert len(tree) == inks + papers == len(set(zip(labels.flat, (ink - paper).flat, strict=True)))
    assert_array_equal(tree.dark[labels], dark)
    for node in np.flatnonzero(tree.parent != NONE):
        structure = None if tree.dark[node] else np.ones((3, 3))
        assert tree.area[node] == ndimage.binary_fill_holes(labels == node, structure).sum()


def test_code_is_the_sorted_blob_counts_without_empty_regions():
    assert scan(sketch(SKETCH)) == scan(sketch(SKETCH)[:, ::-1]) == scan(255 - sketch(SKETCH)) == [(1, 2, 3)]


def test_open_region_does_not_count():
    image = sketch(SKETCH)
    image[1, 3] = 255
    assert scan(image) == []
    assert scan(image, Rules(min_regions=2)) == [(2, 3)]
    with pytest.raises(ValueError, match="at least 1"):
        Rules(checksum=0)


def test_blob_with_a_hole_rejects_the_marker():
    image = sketch(SKETCH).repeat(3, axis=0).repeat(3, axis=1)
    assert scan(image) == [(1, 2, 3)]
    image[10, 10] = 255
    assert scan(image) == []


@pytest.mark.parametrize(
    ("code", "loose", "classic"),
    [
        (CODE, True, True),
        ((1, 1, 2, 3, 4), True, False),
        ((1, 1, 1, 2, 7), True, False),
        ((1, 1, 2, 2), True, False),
        ((1,) * 6, True, False),
        ((20,) * 20, True, False),
        ((1, 2), False, False),
        ((1, 1, 21), False, False),
        ((1,) * 21, False, False),
    ],
)
def test_scanner_rules(code, loose, classic):
    assert (LOOSE.allows(code), CLASSIC.allows(code)) == (loose, classic)


@pytest.mark.parametrize("seed", range(12))
def test_generated_code_is_read_once_per_copy(seed):
    rng = np.random.default_rng(seed)
    code, copies = sorted(rng.integers(1, 7, rng.integers(3, 7)).tolist()), int(rng.integers(1, 4))
    assert read(generated(code, seed, copies=copies)) == [tuple(code)] * copies


def test_a_marker_as_plain_as_a_face_is_doubtful():
    image = generated((1, 1, 1), 256, copies=1)
    assert (read(image), [marker.code for marker in decode(image, doubtful=True)]) == ([], [(1, 1, 1)])


@pytest.mark.parametrize("flaw", FLAWS)
@pytest.mark.parametrize("seed", range(4))
def test_near_miss_gives_no_reading(flaw, seed):
    assert read(generated(random_code(np.random.default_rng(seed)), seed, flaw=flaw)) == []


def test_both_polarities_are_read_and_told_apart():
    image = cv2.resize(sketch(SKETCH), None, fx=12, fy=12, interpolation=cv2.INTER_NEAREST)
    assert [(marker.text, marker.dark) for marker in decode(image)] == [("1-2-3", True)]
    assert [(marker.text, marker.dark) for marker in decode(255 - image)] == [("1-2-3", False)]


CHANGES = {
    "mirrored": np.fliplr,
    "rotated": lambda grey: ndimage.rotate(grey, 37, order=1, cval=np.median(grey)),
    "tilted": lambda grey: cv2.warpPerspective(
        grey, np.array([[1, 0.2, 0], [0, 1, 0], [0, 0.001, 1]]), (256, 256), borderValue=np.median(grey)
    ),
    "shaded": lambda grey: with_noise(grey * np.linspace(0.15, 1, 256), 2),
    "faint": lambda grey: grey // 6 + 100,
    "noisy": lambda grey: with_noise(grey, 20),
    "compressed": lambda grey: jpeg(grey, 15),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("seed", range(2))
def test_reading_survives(change, seed):
    assert read(CHANGES[change](generated(seed=seed, copies=1))) == [CODE]


def test_small_marker_is_found_and_located_in_a_large_picture():
    mottle = np.random.default_rng(0).integers(40, 216, (30, 40), np.uint8)
    scene = cv2.resize(mottle, (1600, 1200), interpolation=cv2.INTER_CUBIC)
    scene[900:1060, 200:360] = generated(size=160)
    (marker,) = decode(jpeg(with_noise(scene, 4), 75))
    assert marker.code == tuple(map(len, marker.blobs)) == CODE
    assert ((marker.outline >= [200, 900]) & (marker.outline < [360, 1060])).all()


def test_several_markers_are_read_and_strict_rules_keep_their_own():
    image = np.hstack([generated(code, seed, copies=1) for seed, code in enumerate([CODE, (2, 3, 4)])])
    assert read(image) == [CODE, (2, 3, 4)]
    assert read(image, CLASSIC) == [CODE]


def test_letters_on_a_page_are_no_marker():
    page = cv2.putText(np.full((120, 400), 255, np.uint8), "o o o o", (20, 80), draw.FONT, 2, 0, 3)
    assert scan(page) == [(1, 1, 1, 1)]
    assert read(page) == []


def face():
    image = cv2.circle(np.full((400, 400), 255, np.uint8), (200, 200), 180, 0, -1)
    for centre in [(130, 150), (270, 150), (200, 280)]:
        cv2.circle(cv2.circle(image, centre, 35, 255, -1), centre, 12, 0, -1)
    return image


def buttons():
    image = cv2.rectangle(np.full((200, 480), 255, np.uint8), (20, 20), (460, 180), 0, -1)
    for centre in [(100, 100), (240, 100), (380, 100)]:
        cv2.circle(cv2.circle(image, centre, 65, 255, -1), centre, 52, 0, -1)
    return image


def window():
    panes = np.tile(np.pad(np.full((70, 70), 255, np.uint8), 5), (3, 3))
    for column in (40, 120, 200):
        cv2.circle(panes, (column, 40), 10, 0, -1)
    return np.pad(panes, 30, constant_values=255)


@pytest.mark.parametrize("drawing", [face, buttons, window])
def test_a_code_by_accident_is_given_only_on_request(drawing):
    assert decode(drawing()) == []
    assert [marker.text for marker in decode(drawing(), doubtful=True)] == ["1-1-1"]


def test_root_may_reach_the_frame():
    assert read(sketch(SKETCH)[1:-1, 1:-1].repeat(12, axis=0).repeat(12, axis=1)) == [(1, 2, 3)]


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (200, 200)])
@pytest.mark.parametrize("sigma", [0, 60])
def test_flat_pictures_and_noise_give_no_reading(shape, sigma):
    assert read(with_noise(np.full(shape, 128), sigma)) == []


@pytest.mark.parametrize("image", [np.zeros((8, 8)), np.zeros((8, 8, 3), "u1"), np.zeros((0, 8), "u1")])
def test_decoder_refuses_other_arrays(image):
    with pytest.raises(ValueError, match="uint8"):
        decode(image)


def test_drawing_marks_each_blob_on_a_copy():
    image = np.pad(sketch(SKETCH).repeat(12, axis=0).repeat(12, axis=1), 48, constant_values=255)
    colour = np.dstack([image] * 3)
    drawn = draw.draw_markers(colour, decode(image))
    assert ndimage.label((drawn == draw.BLOB).all(axis=-1))[1] == 1 + 2 + 3
    assert_array_equal(colour[..., 0], image)
    assert_array_equal(draw.draw_markers(image, []), colour)


def test_written_set_is_named_by_code_and_depends_only_on_the_seed(tmp_path):
    def written(name, **options):
        write_markers(tmp_path / name, size=128, **options)
        return {path.name: path.read_bytes() for path in (tmp_path / name).glob("*/*.png")}

    few, more = written("few", markers=1, others=1), written("more", markers=2, others=3)
    assert len(more) == 5
    assert few.items() < more.items()
    assert not set(written("reseeded", markers=1, others=1, seed=1).values()) & set(few.values())
    named = {path.stem[4:]: decode(load(path)) for path in (tmp_path / "more/artcode").iterdir()}
    assert named
    assert all([marker.text for marker in markers] == [name] for name, markers in named.items())


@pytest.mark.parametrize(("code", "copies"), [((), 1), ((0, 1, 2), 1), ((1, 1, 500), 1), (CODE, 5)])
def test_generator_refuses_what_it_cannot_draw(code, copies):
    with pytest.raises(ValueError, match=r"blob|copies"):
        generated(code, copies=copies)


def test_real_markers_give_their_listed_codes(real_data):
    with (real_data / "artcode-sources.csv").open(encoding="utf-8") as file:
        listed = {row["path"]: row["code"] for row in csv.DictReader(file) if row["code"]}
    readings = {
        path: {marker.text for marker in decode(load(real_data / "artcodes" / path))} for path in listed
    }
    assert sum(code in readings[path] for path, code in listed.items()) >= 31
    assert all(texts <= {listed[path]} for path, texts in readings.items())
