"""What a model's answers mean: their forms, and how their classes meet those of the data."""

import numpy as np
import pytest
from scipy.special import softmax

from eyechart.degrade.framing import Frame
from eyechart.errors import InputError
from eyechart.subjects.answers import Recorder
from eyechart.subjects.classes import imagenet
from eyechart.subjects.meaning import Meaning
from eyechart.subjects.subject import Card


class NeedsGradient:
    """Behaves as such a torch tensor does."""

    def __init__(self, values, attached=True):
        self.values, self.attached = np.array(values), attached

    def __array__(self, *_, **__):
        raise RuntimeError("Can't call numpy() on Tensor that requires grad")

    def detach(self):
        return NeedsGradient(self.values, attached=False)

    def numpy(self):
        assert not self.attached
        return self.values

    cpu = double = is_floating_point = lambda self: self


def read(data, *batches, classes=None, count=2):
    """Each batch is recorded apart, as in shards."""
    recorder = Recorder("mine")
    answers = np.concatenate([recorder(batch, count) for batch in batches])
    return Meaning(Card("mine", "function", Frame(), classes), list(data))({"": answers}, recorder.words)[""]


def labels(*arguments, **options):
    found = read(*arguments, **options)
    return [found.names[index] for index in found.votes]


def one_hot(width, *columns):
    return np.eye(width)[list(columns)]


SCORES = [[0.1, 0.9], [0.8, 0.2]]


@pytest.mark.parametrize(
    "output",
    [
        ["b", "a"],
        ("B", "A"),
        np.array(["b", "a"], object),
        np.array([b"b", b"a"]),
        [1, 0],
        [True, False],
        [[1], [0]],
        [0.7, 0.2],
        [[3.0], [-0.5]],
        SCORES,
        tuple(map(tuple, SCORES)),
        np.array(SCORES)[..., None, None],
        (np.array(SCORES), np.zeros((2, 7))),
        (np.array(SCORES),),
        (np.array([1, 0]), np.array([0.9, 0.8])),
        (0.3, np.array(SCORES)),
        {"loss": None, "logits": np.array(SCORES)},
        NeedsGradient(SCORES),
        [NeedsGradient(row) for row in SCORES],
        (NeedsGradient(SCORES), None),
    ],
)
def test_the_forms_of_an_answer(output):
    assert labels("ab", output) == ["b", "a"]


@pytest.mark.parametrize(
    ("batches", "message"),
    [
        ([["a"]], "expected 2 labels"),
        ([None], "expected 2 labels"),
        ([["y", "z"]], "answered only y, z"),
        ([[[1, 2, 3, 4]] * 2], "gave 4 scores an image, but there are 3 classes"),
        ([[0.3, 0.8]], "one score an image"),
        ([[[1, 2], [3]]], "ragged"),
        ([[[1, np.nan, 0], [0, 1, 0]]], "not finite"),
        ([[[1, -np.inf, 0], [0, 1, 0]]], "not finite"),
        ([["a", None]], "neither labels nor numbers"),
        ([one_hot(3, 0, 1), one_hot(4, 0, 1)], "change in kind"),
        ([[0, 7]], "answered 7, but there are 3 classes"),
    ],
)
def test_answers_that_do_not_fit_are_named(batches, message):
    with pytest.raises(InputError, match=rf"mine.*{message}"):
        read("abc", *batches)


def test_any_other_answer_is_kept_by_name():
    assert labels("ab", ["a", "z"], ["y", "b"]) == ["a", "z", "y", "b"]
    assert labels("ab", [-1, 1]) == ["-1", "b"]


@pytest.mark.parametrize(
    ("data", "batches", "expected"),
    [
        ("123", [[1, 2], [2, 0]], "2331"),  # Only the second batch shows that these are positions.
        ("123", [[1, 2], [3, 1]], "1231"),
        ("357", [[3, 5], [9, 0]], "3590"),
        (["01", "02"], [[2, 1]], ["02", "01"]),
        (sorted(map(str, range(12))), [[2, 10]], ["2", "10"]),
        ("357", [one_hot(10, 3, 9)], "39"),
        ("123", [one_hot(3, 0, 2)], "13"),
    ],
)
def test_numbers_are_read_by_one_rule_for_the_whole_run(data, batches, expected):
    assert labels(data, *batches) == list(expected)


def test_numbers_that_can_be_read_in_two_ways_are_not_guessed():
    with pytest.raises(InputError, match="could be the classes of those names, or positions"):
        read("123", [1, 2])
    with pytest.raises(InputError, match=r"model\.classes"):
        read(["10", "2"], SCORES)
    assert labels(["10", "2"], SCORES, classes=["2", "10"]) == ["10", "2"]


def test_scores_are_probabilities_or_logits_for_the_whole_run():
    assert read("ab", SCORES).scores[:, 0] == pytest.approx([0.9, 0.8])
    logits = [[2.0, -1.0], [0.0, 4.0]]
    assert read("ab", SCORES, logits).scores[:, 0] == pytest.approx(
        softmax(SCORES + logits, axis=1).max(axis=1)
    )


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(
    "data",
    [
        ["goldfish", "golf_ball"],
        ["Carassius-auratus", "Golf Ball"],
        ["n01443537", "n03445777"],
        ["n01443537_goldfish", "n03445777-golf_ball"],
        ["001", "574"],
    ],
)
def test_imagenet_classes_match_by_name_wordnet_id_or_index(data, named):
    classes = [", ".join(each.synonyms) for each in imagenet()] if named else None
    assert labels(data, one_hot(1000, 1, 574), one_hot(1000, 0, 134), classes=classes) == [
        *data,
        "tench",
        "crane (n02012849)",
    ]


def test_an_argmax_over_imagenet_matches_too():
    assert labels(["goldfish", "lion"], [1, 291]) == ["goldfish", "lion"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (["crane", "lion"], "'crane' is ambiguous. Name it n02012849 or n03126707"),
        (["lion", "unicorn"], "none of its 1000 classes is 'unicorn'"),
        (["lion", "king_of_beasts"], "the same one of its classes"),
        ([f"thing {number}" for number in range(500)], "and 495 more"),
    ],
)
def test_classes_that_do_not_match_get_a_short_error(data, message):
    with pytest.raises(InputError, match=message) as error:
        read(data, one_hot(1000, 0, 1))
    assert len(str(error.value)) < 400
