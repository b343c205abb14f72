"""A PyTorch user's own datasets, transforms and modules. These need the extra `hub`."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import eyechart
from eyechart.errors import InputError
from making import clean_accuracy, cloudy
from running import eyechart as command
from running import table

torch, torchvision, datasets = map(pytest.importorskip, ("torch", "torchvision", "datasets"))
T, data = torchvision.transforms, torch.utils.data
pytestmark = pytest.mark.slow
QUICK = {
    "modes": ["blur", "noise"],
    "levels": {"blur": [1], "noise": [8]},
    "relations": ["quarter_turn"],
    "look_alikes": False,
}
TRANSFORM = T.Compose(
    [T.Resize(36), T.CenterCrop(32), T.ToTensor(), T.Normalize((0.3, 0.5, 0.4), (0.2, 0.3, 0.25))]
)
CLASSES = 11  # Their indices then sort differently as text.


def network():
    """Its answers turn on single pixels, so only exactly the same input gives the same ones."""
    torch.manual_seed(0)
    layers = [
        torch.nn.Conv2d(3, 2, 3),
        torch.nn.InstanceNorm2d(2),
        torch.nn.Flatten(),
        torch.nn.Linear(1800, CLASSES),
    ]
    return torch.nn.Sequential(*layers).eval()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two thirds of the images are labelled as the network answers them."""
    root, model = tmp_path_factory.mktemp("images"), network()
    for seed in range(90):
        image = Image.fromarray(cloudy((50 + seed % 7, 64, 3), seed, grain=30))
        label = int(model(TRANSFORM(image)[None]).argmax()) if seed % 3 else seed % CLASSES
        (root / f"class {label:02}").mkdir(exist_ok=True)
        image.save(root / f"class {label:02}/{seed}.png")
    return root


class Own(data.Dataset):
    """It applies a transform that cannot be taken out of it, and names no classes."""

    def __init__(self, root):
        self._inner = torchvision.datasets.ImageFolder(root, TRANSFORM)

    def __len__(self):
        return len(self._inner)

    def __getitem__(self, index):
        image, label = self._inner[index]
        return {"image": image, "label": torch.tensor(label)}


class Flowing(data.IterableDataset):
    def __init__(self, root):
        self.root = root

    def __iter__(self):
        return iter(torchvision.datasets.ImageFolder(self.root, TRANSFORM))


def hugging_face(root):
    plain = torchvision.datasets.ImageFolder(root)
    features = datasets.Features(img=datasets.Image(), kind=datasets.ClassLabel(names=plain.classes[::-1]))
    return datasets.Dataset.from_dict(
        {"img": [path for path, _ in plain.samples], "kind": plain.targets}, features
    )


def collated(items):
    return torch.stack([TRANSFORM(image) for image, _ in items]), torch.tensor([label for _, label in items])


def own_loop(dataset):
    model = network()
    return np.mean([int(model(image[None]).argmax()) == label for image, label in dataset])


SOURCES = {
    "folder": lambda root: (root, TRANSFORM),
    "paths": lambda root: (
        tuple(zip(*torchvision.datasets.ImageFolder(root).samples, strict=True)),
        TRANSFORM,
    ),
    "dataset": lambda root: (torchvision.datasets.ImageFolder(root, TRANSFORM), None),
    "bare dataset": lambda root: (torchvision.datasets.ImageFolder(root), TRANSFORM),
    "loader": lambda root: (
        data.DataLoader(torchvision.datasets.ImageFolder(root, TRANSFORM), 8, shuffle=True),
        None,
    ),
    "in two halves": lambda root: (
        torchvision.datasets.ImageFolder(root, T.Compose(TRANSFORM.transforms[:3])),
        TRANSFORM.transforms[3],
    ),
    "given twice": lambda root: (
        torchvision.datasets.ImageFolder(root, TRANSFORM),
        T.Compose(TRANSFORM.transforms),
    ),
    "collating": lambda root: (
        data.DataLoader(torchvision.datasets.ImageFolder(root), 8, collate_fn=collated),
        None,
    ),
    "own": lambda root: (Own(root), None),
    "iterable": lambda root: (data.DataLoader(Flowing(root), 4), None),
    "hugging face": lambda root: (hugging_face(root), TRANSFORM),
    "streamed": lambda root: (hugging_face(root).to_iterable_dataset(), TRANSFORM),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_the_clean_accuracy_is_that_of_the_users_own_loop(kind, folder):
    source, transform = SOURCES[kind](folder)
    result = eyechart.test(network(), source, transform=transform, **QUICK)
    assert clean_accuracy(result) == pytest.approx(
        own_loop(torchvision.datasets.ImageFolder(folder, TRANSFORM))
    )
    assert result.tables["model_levels"]["accuracy"].nunique() > 1


def test_a_subset_and_a_sampler_keep_to_their_images(folder, tmp_path):
    whole, indices = torchvision.datasets.ImageFolder(folder, TRANSFORM), list(range(0, 90, 2))
    batched = data.DataLoader(whole, batch_sampler=[indices[:40], indices[40:]])
    for part in (
        batched,
        data.Subset(whole, indices),
        data.DataLoader(whole, sampler=data.SubsetRandomSampler(indices)),
    ):
        result = eyechart.test(network(), part, **QUICK)
        assert clean_accuracy(result) == pytest.approx(own_loop(data.Subset(whole, indices)))
    assert (
        whole.transform is TRANSFORM
        and "by its own preprocessing" in result.report(tmp_path / "r.html").read_text()
    )


def test_the_labels_that_a_dataset_yields_count_and_not_its_column(folder):
    def mended(rows):
        return {
            "image": list(map(TRANSFORM, rows["img"])),
            "kind": [CLASSES - 1 - each for each in rows["kind"]],
        }

    turned = hugging_face(folder).map(lambda row: {"kind": CLASSES - 1 - row["kind"]}).with_transform(mended)
    assert clean_accuracy(eyechart.test(network(), turned, **QUICK)) == pytest.approx(
        own_loop(torchvision.datasets.ImageFolder(folder, TRANSFORM))
    )


def test_random_augmentation_is_named(folder):
    with pytest.raises(InputError, match="random augmentation"):
        eyechart.test(
            network(), torchvision.datasets.ImageFolder(folder, T.Compose([T.RandomCrop(32), T.ToTensor()]))
        )


@pytest.mark.parametrize("shapes", [None, ({0: torch.export.Dim.AUTO},)])
def test_an_exported_program_states_its_size_and_runs_at_any_batch(shapes, folder):
    program = torch.export.export(network(), (torch.zeros(5, 3, 32, 32),), dynamic_shapes=shapes)
    feeding = {"resize": 36, "interpolation": "bilinear", "mean": [0.3, 0.5, 0.4], "std": [0.2, 0.3, 0.25]}
    for model in (program, program.module()):
        result = eyechart.test(model, folder, **QUICK, **feeding)
        assert clean_accuracy(result) == pytest.approx(
            own_loop(torchvision.datasets.ImageFolder(folder, TRANSFORM))
        )


def test_the_command_takes_a_module_and_a_transform_by_their_names(folder, tmp_path):
    (tmp_path / "mine.py").write_text(
        f"import sys\nsys.path.append({str(Path(__file__).parent)!r})\nfrom test_torch import *\nmodel = "
        "network()"
    )
    (tmp_path / "config.yaml").write_text(
        "{model: {transform: 'mine.py:TRANSFORM'}, modes: [scale], look_alikes: false}"
    )
    command(
        "run",
        folder,
        "--model",
        tmp_path / "mine.py:model",
        "--config",
        tmp_path / "config.yaml",
        "--out",
        tmp_path / "out",
    )
    expected = own_loop(torchvision.datasets.ImageFolder(folder, TRANSFORM))
    assert table(tmp_path / "out", "model_levels")["accuracy"][0] == pytest.approx(expected)


def test_a_class_or_bare_weights_are_no_model(folder):
    for model, message in ((torch.nn.Linear, "this is a class"), (network().state_dict(), "load_state_dict")):
        with pytest.raises(InputError, match=message):
            eyechart.test(model, folder)
