"""Calls the tickets model. For a deployed stack, `pip install botocore`, then set BAYES_URL and AWS_REGION."""

import json
import os
import sys
import urllib.error
import urllib.request


def signed(url, body, headers, region):
    from botocore.auth import SigV4Auth
    from botocore.awsrequest import AWSRequest
    from botocore.session import get_session

    request = AWSRequest("POST", url, data=body, headers=headers)
    SigV4Auth(get_session().get_credentials(), "execute-api", region).add_auth(request)
    return dict(request.headers)


def predict(model, instances):
    endpoint = os.environ.get("BAYES_URL", "http://127.0.0.1:3000").rstrip("/")
    url = f"{endpoint}/models/{model}/predict"
    body = json.dumps({"instances": instances}).encode()
    headers = {"content-type": "application/json"}
    if endpoint.startswith("https:") or "--sign" in sys.argv:
        headers = signed(url, body, headers, os.environ["AWS_REGION"])
    with urllib.request.urlopen(urllib.request.Request(url, body, headers), timeout=35) as reply:
        return json.load(reply)["predictions"]


try:
    for prediction in predict("tickets", ["I was charged twice, please refund me"]):
        print(prediction["label"], round(prediction["probability"], 3))
except urllib.error.HTTPError as error:
    sys.exit(f"{error.code}: {error.read().decode()}")
