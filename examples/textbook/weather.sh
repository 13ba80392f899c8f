#!/bin/sh
# Categorical Naive Bayes on the play-tennis table: its probability tables, then the answers
# to weather-questions.csv. Arguments go to `bayes train`:
#   sh weather.sh --alpha 0                          no smoothing
#   sh weather.sh                                    Laplace smoothing
#   sh weather.sh --settings smoothed-priors.json    the priors smoothed too
. "$(dirname "$0")/prepare.sh"

bayes train ../datasets/weather/weather.csv --variant categorical "$@" --out "$models/weather.json" >/dev/null
bayes inspect "$models/weather.json"
echo
bayes predict "$models/weather.json" weather-questions.csv --format jsonl --explain
