"""One untuned scikit-learn fit, read by polars: sklearn_train.py numbers|categories|text FILE MODEL."""

import pickle
import sys

import numpy as np
import polars as pl
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB


def encode(column):
    values = column.unique().sort()
    return values.to_list(), column.cast(pl.Enum(values)).to_physical().to_numpy()


kind, source, target = sys.argv[1:]
rows = pl.read_csv(source)
classes, labels = encode(rows.drop_in_place("label"))
model = {"kind": kind, "classes": classes, "columns": rows.columns}

if kind == "numbers":
    model["estimator"] = GaussianNB().fit(rows.to_numpy(), labels)
elif kind == "categories":
    values, codes = zip(*map(encode, rows))
    model["codes"] = [{value: code for code, value in enumerate(column)} for column in values]
    model["estimator"] = CategoricalNB().fit(np.array(codes).T, labels)
else:
    from sklearn.feature_extraction.text import CountVectorizer

    model["vectorizer"] = CountVectorizer(token_pattern=r"[^\W_]+")
    estimator = MultinomialNB().fit(model["vectorizer"].fit_transform(rows["text"]), labels)
    # In this order a prediction does not copy the matrix; and without the counts the file is half the size.
    estimator.feature_log_prob_ = np.asfortranarray(estimator.feature_log_prob_)
    del estimator.feature_count_
    model["estimator"] = estimator

with open(target, "wb") as file:
    pickle.dump(model, file, pickle.HIGHEST_PROTOCOL)
