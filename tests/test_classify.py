import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from eyechart.classify.adaptive import DegradationAdaptiveClassifier
from eyechart.classify.build import build_classifier, configured_classifier
from eyechart.classify.grid import Rows, grid_predictions, refit_predictions
from eyechart.classify.neighbours import count_votes
from eyechart.classify.variant import Adaptable, Variant, variants_for
from eyechart.core.truth import Truth
from eyechart.rectify.estimator import TunedRectifier
from eyechart.settings.sections import Settings


def problem(classes=3):
    X, y = make_classification(1200, 8, n_informative=5, n_classes=classes, random_state=0)
    return X[:600], y[:600], X[600:]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        *(build_classifier(name) for name in ("lin", "nn", "knn", "svm")),
        build_classifier("rf", {"trees": 5}),
        DegradationAdaptiveClassifier(LogisticRegression(), bins=2),
        DegradationAdaptiveClassifier(build_classifier("lin"), binning="width"),
        TunedRectifier(LogisticRegression()),
    ],
    ids=repr,
)
@pytest.mark.slow
def test_estimator_checks(estimator):
    check_estimator(estimator)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("name", "reference", "agreement"),
    [
        ("nn", lambda classes: KNeighborsClassifier(1), 1),
        ("knn", lambda classes: KNeighborsClassifier(600 // classes // 4), 1),
        ("rf", lambda classes: RandomForestClassifier(100, random_state=0), 1),
        ("svm", lambda classes: SVC(C=10, break_ties=True), 0.99),
        ("lin", lambda classes: LinearDiscriminantAnalysis(), 0.97),
    ],
)
def test_classifiers_agree_with_scikit_learn(name, reference, agreement, classes):
    X, y, unseen = problem(classes)
    ours, theirs = (each.fit(X, y).predict(unseen) for each in (build_classifier(name), reference(classes)))
    assert np.mean(ours == theirs) >= agreement


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("distinct", [1, 3, 200, 10**6])
@pytest.mark.parametrize(("size", "k"), [(1, 1), (7, 7), (100, 3), (1000, 1), (1000, 9), (3001, 200)])
def test_neighbours_are_those_of_a_full_sort_with_all_ties(size, k, distinct, dtype):
    rng = np.random.default_rng(0)
    close = (rng.integers(distinct, size=(20, size + 5)) - distinct // 2).astype(dtype) / 7
    labels, run = rng.integers(4, size=size + 5), slice(2, size + 2)
    expected = [np.bincount(labels[run][row >= np.sort(row)[-k]], minlength=4) for row in close[:, run]]
    assert np.array_equal(count_votes(close, labels, (run.start, run.stop), k, 4), expected)


@pytest.mark.parametrize("labels", [np.full(600, 10**6), np.zeros(3, int)])
def test_neighbours_with_damaged_labels_fail_instead_of_reading_past_them(labels):
    X, y, unseen = problem()
    classifier = build_classifier("knn").fit(X, y)
    classifier.labels_ = labels
    with pytest.raises((IndexError, ValueError)):
        classifier.predict(unseen)


def test_the_svm_would_rather_raise_a_false_alarm_than_miss():
    X, y, unseen = problem(2)
    alarms = [build_classifier("svm", positive=each).fit(X, y).predict(unseen).sum() for each in (0, None, 1)]
    assert alarms[0] < alarms[1] < alarms[2]


def custom_classifier(name, **params):
    settings = Settings(custom={"classifiers": {"mine": {"class": f"sklearn.{name}", "params": params}}})
    return configured_classifier("mine", settings, Truth(np.empty(0), np.empty(0), ("cat", "dog", "eel")))


def test_class_weights_go_by_name_also_where_a_class_is_missing():
    X, y, unseen = problem()
    X, y = X[y > 0], y[y > 0]
    ours = custom_classifier("linear_model.LogisticRegression", class_weight={"cat": 2, "eel": 30}).fit(X, y)
    assert np.array_equal(
        ours.predict(unseen), LogisticRegression(class_weight={2: 30}).fit(X, y).predict(unseen)
    )


@pytest.mark.parametrize("name", ["MultinomialNB", "ComplementNB"])
def test_a_classifier_that_needs_non_negative_input_gets_it(name):
    y = np.arange(90) % 3
    X = 4 * np.eye(3)[y] + np.random.default_rng(0).normal(-2, 0.5, (90, 3))
    assert custom_classifier(f"naive_bayes.{name}").fit(X[:60], y[:60]).score(X[60:] - 0.5, y[60:]) == 1


def test_without_candidates_nothing_is_adapted():
    assert variants_for("lin", Adaptable(), Settings(adaptive={"candidates": []})) == [Variant()]


def test_lin_copes_with_a_singular_covariance():
    histograms = np.random.default_rng(0).dirichlet(np.ones(59), 3)
    for rows in ([0, 1, 2], [0, 0, 1, 1, 2, 2]):
        assert list(build_classifier("lin").fit(histograms[rows], rows).predict(histograms)) == [0, 1, 2]


class TestAdaptive:
    def subsets(self, measures, **settings):
        X = np.column_stack([measures, measures]).astype(float)
        model = DegradationAdaptiveClassifier(build_classifier("nn"), min_samples=1, **settings)
        model.fit(X, np.arange(len(X)) % 2)
        return [model.estimators_[route].points_.ravel().tolist() for route in model.routes_]

    def test_the_papers_bins_overlap_on_both_sides(self):
        subsets = self.subsets([0, 1, 4.6, 4.9, 5.1, 5.6, 9, 10], bins=2, overlap=0.1, binning="width")
        assert subsets == [[0, 1, 4.6, 4.9, 5.1], [4.6, 4.9, 5.1, 5.6, 9, 10]]

    def test_equal_counts_ignore_a_skewed_measure(self):
        assert [len(each) for each in self.subsets(1.2 ** np.arange(30), bins=3, overlap=0)] == [10, 10, 10]

    def test_one_bin_is_the_plain_classifier(self):
        X, y, unseen = problem()
        adapted = DegradationAdaptiveClassifier(LogisticRegression(), bins=1).fit(X, y)
        assert np.array_equal(
            adapted.predict(unseen), LogisticRegression().fit(X[:, :-1], y).predict(unseen[:, :-1])
        )

    def test_empty_and_one_class_subsets(self):
        X = np.array([[0, 0]] * 5 + [[0, 9]] * 5 + [[1, 9]] * 5, float)
        model = DegradationAdaptiveClassifier(SVC(), 3, 0, "width").fit(X, ["a"] * 10 + ["b"] * 5)
        assert list(model.predict([[1, 0], [1, -50], [1, 4.5], [0, 4.5], [1, 99]])) == list("aabab")

    @pytest.mark.parametrize("measures", [1, 2])
    def test_it_solves_in_a_pipeline_what_no_line_can(self, measures):
        X = np.random.default_rng(0).uniform(-1, 1, (1000, 1 + measures))
        y = X.prod(axis=1) > 0
        adaptive = DegradationAdaptiveClassifier(LogisticRegression(), 2, 0, measures=measures)
        assert make_pipeline(StandardScaler(), adaptive).fit(X[:700], y[:700]).score(X[700:], y[700:]) > 0.88
        assert LogisticRegression().fit(X[:700], y[:700]).score(X[700:], y[700:]) < 0.65


@pytest.mark.parametrize("name", ["lin", "nn", "knn"])
def test_the_shared_grid_equals_a_refit_per_setting(name):
    X, y = make_classification(700, 12, n_informative=6, n_classes=4, random_state=1)
    measures = np.random.default_rng(1).lognormal(size=(700, 3)).round(1).astype(np.float32)
    rows = Rows(X.astype(np.float32), measures, y)
    train, test = rows.take(np.arange(400)), rows.take(np.arange(400, 700))
    settings = [Variant(("noise",), "width", bins, d) for bins in (1, 5, 13, 33) for d in (0, 0.04, 0.08)]
    settings += [Variant(("blur",), "count", bins, d) for bins in (3, 9) for d in (0.5, 1)]
    classifier = build_classifier(name)
    expected = [refit_predictions(classifier, train, test, setting) for setting in settings]
    assert np.array_equal(grid_predictions(classifier, train, test, settings), expected)


def test_the_stiff_classifier_is_scikit_learns_discriminant_shrunk_by_half():
    rng, labels = np.random.default_rng(0), np.arange(300) % 3
    points = (rng.normal(size=(300, 8)) + np.eye(8)[labels]) @ np.tri(8)
    reference = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.5).fit(points, labels)
    scores = build_classifier("stiff-lin").fit(points, labels).predict_proba(points)
    assert scores == pytest.approx(reference.predict_proba(points), abs=1e-6)
