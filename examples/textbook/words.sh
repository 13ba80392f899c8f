#!/bin/sh
# Two sentences with eight distinct words. Multinomial counts a repeated word each time; Bernoulli once.
#   sh words.sh bernoulli
#   sh words.sh multinomial
. "$(dirname "$0")/prepare.sh"

bayes train words.csv --variant "${1:-bernoulli}" --columns cümle=text --out "$models/words.json" >/dev/null
bayes inspect "$models/words.json"
echo
bayes predict "$models/words.json" words-questions.csv --format jsonl
