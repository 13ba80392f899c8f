#!/bin/sh
# Calls the tickets model with curl 7.75 or later. For a deployed stack, set BAYES_URL and AWS_REGION,
# and export credentials with:  eval "$(aws configure export-credentials --format env)"
# The local server ignores the signature, so there any values do.
set -eu

# The credentials go through standard input, where `ps` does not show them.
curl --silent --show-error --config - \
  --aws-sigv4 "aws:amz:$AWS_REGION:execute-api" \
  --header 'content-type: application/json' \
  --data '{"instances": ["I was charged twice, please refund me"]}' \
  --fail-with-body "${BAYES_URL:-http://127.0.0.1:3000}/models/tickets/predict" <<END
user = "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY"
${AWS_SESSION_TOKEN:+header = x-amz-security-token:$AWS_SESSION_TOKEN}
END
