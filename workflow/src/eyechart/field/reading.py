"""What was read from the pictures of a field. It holds no arrays, and outlives the job that made it."""

from dataclasses import dataclass

from eyechart.degrade.chains import Chain, Mixture

MOST_PICTURES = 2000  # Of a larger field, a sample is read.
MOST_UNEXPLAINED = 0.2  # If a greater share of the pictures is unexplained, no accuracy is given.


@dataclass(frozen=True)
class FieldPicture:
    path: str
    name: str
    label: str  # What its folder or its sheet calls it, which need not be a class.


@dataclass(frozen=True)
class Group:
    """Pictures that suffer from the same faults."""

    members: list[int]  # Indices of the pictures, from the worst to the mildest.
    chain: dict[str, float]
    milder: dict[str, float]  # These two are the ends of the chain's interval.
    harsher: dict[str, float]
    explained: bool  # Whether the lab's images look like these pictures under the chain.
    twins: list[int]  # For each of the first few members, the row of the lab's image that is most like it.


@dataclass(frozen=True)
class Reading:
    pictures: list[FieldPicture]
    listed: int  # The number of pictures in the field, of which these may be a sample.
    resized: float  # The factor that brought them to the size of the lab's files.
    groups: list[Group]

    def share(self, group: Group) -> float:
        return len(group.members) / len(self.pictures)

    @property
    def unexplained(self) -> float:
        return sum(self.share(group) for group in self.groups if not group.explained)

    @property
    def is_explained(self) -> bool:
        return self.unexplained <= MOST_UNEXPLAINED

    def mixture(self, end: str = "chain") -> Mixture:
        """The groups' chains, or their `milder` or their `harsher` ends. An unexplained field has none."""
        return [(getattr(each, end) if self.is_explained else {}, self.share(each)) for each in self.groups]


def quantities(chain: Chain) -> dict[str, float]:
    """Sum up a chain. A disc counts as a Gaussian blur of its spread, and glare as negative darkness."""
    steps = {
        "blur": 0,
        "defocus": 0,
        "motion": 0,
        "dark": 0,
        "dim": 0,
        "glare": 0,
        "noise": 0,
        "jpeg": 100,
        **chain,
    }
    return {
        "blur": (steps["blur"] ** 2 + steps["defocus"] ** 2 / 4) ** 0.5,
        "motion": steps["motion"],
        "dark": steps["dark"] + steps["dim"] - steps["glare"],
        "noise": steps["noise"],
        "jpeg": steps["jpeg"],
    }
