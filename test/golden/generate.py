"""Writes scikit-learn.json: seeded tables and scikit-learn's probabilities for them.

Run with scikit-learn installed: python test/golden/generate.py
"""

import json
from pathlib import Path

import numpy as np
import sklearn
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MultinomialNB

TRAIN, ASK, CLASSES = 90, 12, 3
random = np.random.default_rng(1763)
y = random.choice(CLASSES, TRAIN + ASK, p=[0.5, 0.3, 0.2])
weights = random.integers(1, 9, TRAIN) / 4


def by_class(low, high, width):
    return random.uniform(low, high, (CLASSES, width))[y]


def draw(size, count):
    shares = random.dirichlet(np.ones(size), CLASSES)
    return [random.choice(size, count(), p=shares[label]) for label in y]


numbers = (random.normal(by_class(-1, 1, 4), by_class(0.5, 2, 4)) * [1, 1e-3, 1e4, 1] + [0, 0, 0, 1e3]).round(8)
counts = random.poisson(by_class(0.2, 3, 5))
codes = np.hstack([draw(size, lambda: 1) for size in (2, 3, 4)])
texts = [" ".join(f"w{word}" for word in words) for words in draw(30, lambda: random.integers(3, 12))]
words = CountVectorizer().fit(texts[:TRAIN]).transform(texts)

COLUMNS = {
    "numbers": ("number", numbers.tolist()),
    "counts": ("number", counts.tolist()),
    "codes": ("category", [[f"c{code}" for code in row] for row in codes]),
    "text": ("text", [[text] for text in texts]),
}
FEATURES = {"numbers": numbers, "counts": counts, "codes": codes, "text": words}


def estimator(variant, group, alpha):
    if group == "codes" or (variant == "categorical" and group == "counts"):
        return CategoricalNB(alpha=alpha)
    if variant == "gaussian" and group != "text":
        return GaussianNB(var_smoothing=0)
    return {"bernoulli": BernoulliNB, "complement": ComplementNB}.get(variant, MultinomialNB)(alpha=alpha)


def probabilities(variant, groups, alpha, weight):
    """Each group of columns has its own estimator; the prior is counted once."""
    totals = np.bincount(y[:TRAIN], weights=weight)
    log_prior = np.log(totals / totals.sum())
    joint = np.zeros((ASK, CLASSES)) + (0 if variant == "complement" else log_prior)
    for group in groups:
        model = estimator(variant, group, alpha).fit(FEATURES[group][:TRAIN], y[:TRAIN], sample_weight=weight)
        joint += model.predict_joint_log_proba(FEATURES[group][TRAIN:])
        joint -= 0 if isinstance(model, ComplementNB) else log_prior
    return softmax(joint, axis=1).tolist()


MODELS = [
    ("gaussian", ["numbers"]),
    ("gaussian", ["numbers", "codes", "text"]),
    ("categorical", ["codes"]),
    ("categorical", ["codes", "text"]),
    *[(variant, groups) for variant in ("bernoulli", "multinomial", "complement")
      for groups in (["counts"], ["text"], ["counts", "codes", "text"])],
]
golden = {
    "scikitLearn": sklearn.__version__,
    "trainingRows": TRAIN,
    "labels": [f"class{label}" for label in y],
    "weights": weights.tolist(),
    "groups": {name: {"kind": kind, "rows": rows} for name, (kind, rows) in COLUMNS.items()},
    "cases": [
        {"variant": variant, "groups": groups, "alpha": alpha, "weighted": weighted,
         "probabilities": probabilities(variant, groups, alpha, weights if weighted else None)}
        for variant, groups in MODELS
        for alpha, weighted in ((1, False), (0.3, True))
    ],
}

iris = np.genfromtxt(Path(__file__).with_name("iris-train.csv"), delimiter=",", skip_header=1, dtype=str)
asked = np.genfromtxt(Path(__file__).with_name("iris-test.csv"), delimiter=",", skip_header=1, dtype=str)
model = GaussianNB(var_smoothing=0).fit(iris[:, :4].astype(float), iris[:, 4])
golden["iris"] = model.predict_proba(asked[:, :4].astype(float)).tolist()

Path(__file__).with_name("scikit-learn.json").write_text(json.dumps(golden, separators=(",", ":")) + "\n")
