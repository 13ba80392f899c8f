"""A Lambda handler over sklearn_train.py's model: the same request and the same reply as ours."""

import json
import os
import pickle

import boto3
import numpy as np

s3 = boto3.client("s3")
models = {}


def features(model, instances):
    columns = model["columns"]
    if model["kind"] == "numbers":
        return np.array([[row[column] for column in columns] for row in instances])
    if model["kind"] == "categories":
        lookups = list(zip(columns, model["codes"]))
        return np.array([[codes[row[column]] for column, codes in lookups] for row in instances])
    return model["vectorizer"].transform([row["text"] for row in instances])


def handler(event, _context):
    name = event["pathParameters"]["model"]
    if name not in models:
        stored = s3.get_object(Bucket=os.environ["BUCKET"], Key=f"peers/{name}")
        models[name] = stored["ETag"], pickle.loads(stored["Body"].read())
    version, model = models[name]
    classes = model["classes"]
    probabilities = model["estimator"].predict_proba(features(model, json.loads(event["body"])["instances"]))
    predictions = [
        {"label": classes[best], "probability": row[best], "probabilities": dict(zip(classes, row)), "abstain": False}
        for best, row in zip(probabilities.argmax(axis=1).tolist(), probabilities.tolist())
    ]
    return {
        "statusCode": 200,
        "headers": {"content-type": "application/json; charset=utf-8"},
        "body": json.dumps({"model": name, "version": version, "predictions": predictions}, separators=(",", ":")),
    }
