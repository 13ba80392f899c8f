#!/bin/sh
# Gaussian Naive Bayes on iris: each class's means and variances, then its score on 45 unseen flowers.
. "$(dirname "$0")/prepare.sh"

bayes train ../datasets/iris/iris.csv --variant gaussian --out "$models/iris.json" >/dev/null
bayes inspect "$models/iris.json"
echo
bayes evaluate "$models/iris.json" iris-test.csv
