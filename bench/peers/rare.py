"""Logistic regression's average precision on SMS thinned to 1% spam, on the rows that bench/quality.ts uses."""

import sys

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline


def thinned(part, first):
    rows = pd.read_csv(f"{sys.argv[1]}/sms-spam/{part}.csv.gz", keep_default_na=False)
    spam = rows.label == "spam"
    step = round(99 * spam.sum() / (~spam).sum())
    return rows[~spam | ((spam.cumsum() - 1) % step == first)]


FEATURES = {
    "words": {},
    "words, punctuation and pairs": {"token_pattern": r"\w+|[^\w\s]", "ngram_range": (1, 2)},
}
for name, features in FEATURES.items():
    scores = []
    for first in range(15):
        train, test = thinned("train", first), thinned("test", first)
        model = make_pipeline(TfidfVectorizer(sublinear_tf=True, **features), LogisticRegression(C=10, max_iter=1000))
        model.fit(train.text, train.label)
        scores.append(average_precision_score(test.label == "spam", model.predict_proba(test.text)[:, 1]))
    print(f"{name}: average precision {np.mean(scores):.3f}")
